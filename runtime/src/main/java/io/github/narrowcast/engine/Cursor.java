package io.github.narrowcast.engine;

import static io.github.narrowcast.engine.Chosen.RUNS;

import io.github.narrowcast.scalar.Codes;
import io.github.narrowcast.spi.Convert;

/** Reads and writes the elements of one buffer as runs, whatever its carrier and strides. */
final class Cursor {
  private final Worker worker;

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

  /** How many neighbours along an axis share a value; 0 if they all do, or there is no operand. */
  int granule(int axis) {
    return present ? binding.granule(axis) : 0;
  }

  /** Whether a side operand's values go on into the next row after {@code count} positions. */
  boolean continues(int rowAxis, int axis, long count) {
    if (!present) {
      return true;
    }
    int granule = binding.granule(axis);
    long rowStride = binding.strides[rowAxis];
    return binding.isLinear(rowAxis)
        && axis != binding.slot.listedAxis
        && (granule == 0
            ? rowStride == 0
            : count % granule == 0 && rowStride == count / granule * binding.strides[axis]);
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

  /**
   * Reads a side operand at {@code count} positions along an axis, {@code step} apart from {@code
   * from}, which is a multiple of the step. The output has a word to spare.
   */
  void sample(
      int rowAxis, long row, int axis, long from, int step, int count, float[] out, int at) {
    long first = base + binding.position(rowAxis, row);
    int granule = binding.granule(axis);
    if (granule == 0 || count == 1) {
      RUNS.fill(out, at, count, value(first + binding.position(axis, from)));
    } else if (axis == binding.slot.listedAxis || granule % step != 0) {
      for (int i = 0; i < count; i++) {
        out[at + i] = value(first + binding.position(axis, from + (long) i * step));
      }
    } else if (granule == step) {
      read(first + binding.position(axis, from), binding.strides[axis], count, out, at);
    } else {
      int repeats = granule / step;
      int skipped = (int) (from % granule) / step;
      int values = (int) Math.ceilDiv((long) skipped + count, repeats);
      read(first + binding.position(axis, from), binding.strides[axis], values, out, at);
      for (int i = values - 1, j = count - 1; i >= 0; i--) {
        float value = out[at + i];
        for (long start = Math.max((long) i * repeats - skipped, 0); j >= start; j--) {
          out[at + j] = value;
        }
      }
    }
  }

  /**
   * Reads a side operand of w for each group in the worker's stretch of some rows, back to back.
   */
  void sampleGroups(long row, int rows, int group, float[] out, int at) {
    Grid grid = worker.grid;
    Step step = worker.step;
    int groups = Math.ceilDiv(step.depth, group);
    boolean dense = continues(grid.nAxis, grid.kAxis, (long) groups * group);
    int together = dense ? rows : 1;
    for (int r = 0; r < rows; r += together) {
      sample(
          grid.nAxis, row + r, grid.kAxis, step.k, group, together * groups, out, at + r * groups);
    }
  }
}
