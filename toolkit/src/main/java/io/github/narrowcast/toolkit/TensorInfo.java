package io.github.narrowcast.toolkit;

import io.github.narrowcast.Storage;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What a {@link ModelFile} says about one tensor. It stays valid after the file is closed. */
public final class TensorInfo {
  private final FileType type;
  private final long[] shape;
  private final MemorySegment bytes;

  TensorInfo(FileType type, long[] shape, MemorySegment bytes) {
    this.type = type;
    this.shape = shape;
    this.bytes = bytes;
  }

  /** {@return the type as the file format spells it, such as {@code F8_E4M3} or {@code Q4_K}} */
  public String type() {
    return type.name();
  }

  /** {@return the dtype or block format, or null for a type that Narrowcast lacks} */
  public @Nullable Storage storage() {
    return type.storage();
  }

  /** {@return a copy of the extents in elements, outermost first in both file formats} */
  public long[] shape() {
    return shape.clone();
  }

  /** {@return the bytes that the tensor takes in the file} */
  public long byteSize() {
    return bytes.byteSize();
  }

  MemorySegment bytes() {
    return bytes;
  }

  /** {@return the type and the shape, such as {@code BF16 [1536, 384]}} */
  @Override
  public String toString() {
    return type() + " " + Arrays.toString(shape);
  }
}
