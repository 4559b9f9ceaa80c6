package io.github.narrowcast.engine;

import io.github.narrowcast.scalar.Codes;
import io.github.narrowcast.spi.Convert;

/** Reads and writes the elements of one buffer as runs, whatever its carrier and strides. */
sealed class Cursor permits SideCursor {
  final Worker worker;

  @SuppressWarnings("NullAway.Init") // Set when the worker joins a call.
  Binding binding;

  /** Whether the kernel has this operand. */
  boolean present;

  /** The index of the element at the current position on the outer axes. */
  long base;

  Cursor(Worker worker) {
    this.worker = worker;
  }

  void seek(long[] coordinates, int axes) {
    long index = binding.start();
    for (; axes != 0; axes &= axes - 1) {
      int axis = Axes.first(axes);
      index += binding.position(axis, coordinates[axis]);
    }
    base = index;
  }

  long index(int rowAxis, long row, int axis, long i) {
    return base + binding.position(rowAxis, row) + binding.position(axis, i);
  }

  /** Whether a loop can start at an element where it lies. */
  boolean isDirect(boolean takesSegments, long index, long stride) {
    return stride == 1
        && binding.suits(takesSegments)
        && !(binding.slot.isNibbles() && (index & 1) != 0);
  }

  /** Whether the elements are floats that lie side by side in an array, along an axis. */
  boolean isRun(int axis) {
    return binding.strides[axis] == 1 && binding.memory instanceof float[];
  }

  /** The array of an operand that {@link #isRun}. */
  float[] run() {
    return (float[]) binding.memory;
  }

  /** One element, as a run would hold it. */
  float value(long index) {
    if (binding.memory instanceof float[] floats) {
      return floats[(int) index];
    }
    Slot slot = binding.slot;
    int code = Codes.get(slot.dtype, binding.memory, index);
    if (slot.intRuns) {
      return Float.intBitsToFloat(code);
    }
    return slot.dtype.isInteger()
        ? (float) Codes.toInt(slot.dtype, code)
        : Codes.toFloat(slot.dtype, code);
  }

  void read(long index, long stride, int count, float[] run, int at) {
    Convert reader = binding.slot.reader;
    if (reader == null) {
      Elements.gather(binding, index, stride, count, run, at);
    } else if (isDirect(reader.takesSegments(), index, stride)) {
      reader.convert(binding.memory, index, run, at, count);
    } else {
      Object staged = worker.staging.array(binding.slot.dtype, count);
      Elements.gather(binding, index, stride, count, staged, 0);
      reader.convert(staged, 0, run, at, count);
    }
  }

  void write(float[] run, int at, long index, long stride, int count) {
    Convert writer = binding.slot.writer;
    if (writer == null) {
      Elements.scatter(run, at, binding, index, stride, count);
    } else {
      write(writer, run, at, index, stride, count);
    }
  }

  /** Writes through a loop, from memory that it takes. */
  void write(Convert loop, Object from, long fromIndex, long index, long stride, int count) {
    int done = 0;
    if (isDirect(loop.takesSegments(), index, stride)) {
      done = binding.slot.isNibbles() ? count & ~1 : count;
      requireAll(loop.convert(from, fromIndex, binding.memory, index, done), done, index, stride);
    }
    if (done < count) {
      int rest = count - done;
      Object staged = worker.staging.array(binding.slot.dtype, rest);
      requireAll(loop.convert(from, fromIndex + done, staged, 0, rest), rest, index + done, stride);
      Elements.scatter(staged, 0, binding, index + done, stride, rest);
    }
  }

  void requireAll(int converted, int count, long index, long stride) {
    if (converted < count) {
      throw new ArithmeticException(
          "%s: the value at index %d of %s is NaN, which %s cannot hold"
              .formatted(
                  worker.frame.plan.name,
                  index + converted * stride - binding.start(),
                  binding.slot.name,
                  binding.slot.dtype));
    }
  }
}
