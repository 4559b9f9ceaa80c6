package io.github.narrowcast.processor.model;

import io.github.narrowcast.DType;
import io.github.narrowcast.Storage;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the elements of an operand or side operand lie.
 *
 * @param name the parameter; for a return value, the method; for a side inside a packed operand,
 *     the parameter of the pack method
 * @param storage for a primitive zero point, the type of its operand
 * @param axes one letter per axis, outermost first; {@link #ANY_SHAPE} where tensors give the rank
 * @param offset the {@code @Offset} parameter
 * @param strides the {@code @Stride} parameter of each axis that has one
 */
public record Buffer(
    String name,
    Storage storage,
    Carrier carrier,
    String axes,
    @Nullable String offset,
    Map<Character, String> strides) {
  /** The axes of both operands of a conversion that has a tensor and no subscripts. */
  public static final String ANY_SHAPE = "*";

  /** The type of an element's value: a block format dequantizes to F32. */
  public DType dtype() {
    return storage instanceof DType dtype ? dtype : DType.F32;
  }

  public boolean has(char axis) {
    return axes.indexOf(axis) >= 0;
  }
}
