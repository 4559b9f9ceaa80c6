package io.github.narrowcast.conformance.spec;

import io.github.narrowcast.DType;
import io.github.narrowcast.Storage;

/**
 * A parameter that holds elements, or the return value.
 *
 * @param offset whether it has an {@code @Offset}
 * @param strided the axes that have a {@code @Stride}
 */
public record Slot(
    String name, Storage storage, Carrier carrier, String axes, boolean offset, String strided) {
  public Slot(String name, Storage storage, Carrier carrier, String axes) {
    this(name, storage, carrier, axes, false, "");
  }

  /** The type of an element's value. */
  public DType dtype() {
    return storage instanceof DType dtype ? dtype : DType.F32;
  }

  public String offsetName() {
    return name + "Offset";
  }

  public String strideName(char axis) {
    return name + "Stride" + Character.toUpperCase(axis);
  }
}
