package io.github.narrowcast.toolkit;

import io.github.narrowcast.DType;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.scalar.Codes;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;

/** Streams the elements of views in row-major order, through one small buffer. */
final class RowMajorOutput {
  private final OutputStream out;
  private final byte[] bytes = new byte[1 << 18];
  private final MemorySegment buffer = MemorySegment.ofArray(bytes);
  private long buffered;

  RowMajorOutput(OutputStream out) {
    this.out = out;
  }

  /** Writes a tensor of a dtype whose elements fill whole bytes. */
  void write(Tensor<?> tensor) throws IOException {
    if (tensor.length() > 0) {
      DType dtype = (DType) tensor.storage();
      append(dtype, tensor);
      flush(dtype);
    }
  }

  private void append(DType dtype, Tensor<?> view) throws IOException {
    if (view.isContiguous()) {
      appendRun(dtype, view.segment(), view.offset(), 1, view.length());
    } else if (view.rank() == 1) {
      appendRun(dtype, view.segment(), view.offset(), view.stride(0), view.length());
    } else {
      for (long i = 0; i < view.size(0); i++) {
        append(dtype, view.select(0, i));
      }
    }
  }

  private void appendRun(DType dtype, MemorySegment from, long start, long stride, long length)
      throws IOException {
    long capacity = dtype.length(bytes.length);
    for (long done = 0; done < length; ) {
      long count = Math.min(length - done, capacity - buffered);
      long first = start + done * stride;
      boolean wholeBytes = dtype.bits() >= Byte.SIZE || (first | buffered | count) % 2 == 0;
      if (stride == 1 && wholeBytes) {
        MemorySegment.copy(
            from, dtype.byteSize(first), buffer, dtype.byteSize(buffered), dtype.byteSize(count));
      } else {
        for (long i = 0; i < count; i++) {
          Codes.set(dtype, buffer, buffered + i, Codes.get(dtype, from, first + i * stride));
        }
      }
      done += count;
      buffered += count;
      if (buffered == capacity) {
        flush(dtype);
      }
    }
  }

  private void flush(DType dtype) throws IOException {
    out.write(bytes, 0, (int) dtype.byteSize(buffered));
    buffered = 0;
  }
}
