package io.github.narrowcast;

import java.util.Arrays;

/** The index arithmetic of a {@link Tensor}. It owns its arrays and never changes them. */
final class TensorLayout {
  final long offset;
  final long[] shape;
  final long[] strides;
  final long length;

  /** One past the last element that the view reaches, or the offset if it is empty. */
  final long end;

  TensorLayout(long offset, long[] shape, long[] strides) {
    this.offset = offset;
    this.shape = shape;
    this.strides = strides;
    this.length = lengthOf(shape);
    if (strides.length != shape.length) {
      throw new IllegalArgumentException(this + " needs one stride for each axis");
    }
    if (offset < 0) {
      throw new IllegalArgumentException(this + " has a negative offset");
    }
    for (long stride : strides) {
      if (stride < 0) {
        throw new IllegalArgumentException(this + " has a negative stride");
      }
    }
    this.end = length == 0 ? offset : reach();
  }

  static TensorLayout rowMajor(long offset, long[] shape) {
    long[] strides = new long[shape.length];
    long stride = 1;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      strides[axis] = stride;
      stride *= Math.max(shape[axis], 1); // The constructor refuses a shape that overflows this.
    }
    return new TensorLayout(offset, shape, strides);
  }

  private static long lengthOf(long[] shape) {
    if (shape.length > Tensor.MAX_RANK) {
      throw new IllegalArgumentException(
          "rank " + shape.length + " is past the limit of " + Tensor.MAX_RANK);
    }
    long product = 1;
    boolean empty = false;
    for (long size : shape) {
      if (size < 0) {
        throw new IllegalArgumentException(
            "shape " + Arrays.toString(shape) + " has a negative size");
      }
      if (size > Long.MAX_VALUE / product) {
        throw new IllegalArgumentException(
            "shape " + Arrays.toString(shape) + " has more elements than a long counts");
      }
      product *= Math.max(size, 1);
      empty |= size == 0;
    }
    return empty ? 0 : product;
  }

  private long reach() {
    try {
      long last = offset;
      for (int axis = 0; axis < shape.length; axis++) {
        last = Math.addExact(last, Math.multiplyExact(shape[axis] - 1, strides[axis]));
      }
      return Math.incrementExact(last);
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(this + " reaches further than a long counts", e);
    }
  }

  boolean isContiguous() {
    long expected = 1;
    for (int axis = shape.length - 1; axis >= 0 && length > 0; axis--) {
      if (shape[axis] > 1 && strides[axis] != expected) {
        return false;
      }
      expected *= shape[axis];
    }
    return true;
  }

  /** Whether one axis runs through whole blocks and every other step is from block to block. */
  boolean keepsBlocksWhole(int blockLength) {
    if (blockLength == 1 || length == 0) {
      return true;
    }
    int blockAxes = 0;
    for (int axis = 0; axis < shape.length; axis++) {
      if (strides[axis] == 1 && shape[axis] % blockLength == 0) {
        blockAxes++;
      } else if (shape[axis] > 1 && strides[axis] % blockLength != 0) {
        return false;
      }
    }
    return blockAxes == 1 && offset % blockLength == 0;
  }

  /** Where in memory the element with these indices lies. */
  long position(long[] indices) {
    if (indices.length != shape.length) {
      throw new IllegalArgumentException(
          "shape %s takes %d indices, not %d"
              .formatted(Arrays.toString(shape), shape.length, indices.length));
    }
    long position = offset;
    for (int axis = 0; axis < shape.length; axis++) {
      position += checkIndex(axis, indices[axis]) * strides[axis];
    }
    return position;
  }

  /** Where in memory the element with this row-major number lies. */
  long positionOfNth(long number) {
    long position = offset;
    long rest = number;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      position += (rest % shape[axis]) * strides[axis];
      rest /= shape[axis];
    }
    return position;
  }

  TensorLayout slice(int axis, long from, long to) {
    checkAxis(axis);
    if (from < 0 || from > to || to > shape[axis]) {
      throw new IndexOutOfBoundsException(
          "range [%d, %d) is outside axis %d of size %d".formatted(from, to, axis, shape[axis]));
    }
    long[] sliced = shape.clone();
    sliced[axis] = to - from;
    return new TensorLayout(from == to ? offset : offsetAt(axis, from), sliced, strides);
  }

  TensorLayout select(int axis, long index) {
    long start = offsetAt(checkAxis(axis), checkIndex(axis, index));
    return new TensorLayout(start, without(shape, axis), without(strides, axis));
  }

  // The strides of an empty view may lead outside the memory, so such a view stays where it is.
  private long offsetAt(int axis, long index) {
    return length == 0 ? offset : offset + index * strides[axis];
  }

  private static long[] without(long[] values, int axis) {
    long[] rest = Arrays.copyOf(values, values.length - 1);
    System.arraycopy(values, axis + 1, rest, axis, rest.length - axis);
    return rest;
  }

  TensorLayout reverse() {
    int[] axes = new int[shape.length];
    for (int axis = 0; axis < axes.length; axis++) {
      axes[axis] = axes.length - 1 - axis;
    }
    return permute(axes);
  }

  TensorLayout swap(int first, int second) {
    checkAxis(first);
    checkAxis(second);
    int[] axes = new int[shape.length];
    for (int axis = 0; axis < axes.length; axis++) {
      axes[axis] = axis == first ? second : axis == second ? first : axis;
    }
    return permute(axes);
  }

  TensorLayout permute(int[] axes) {
    int seen = 0;
    for (int axis : axes) {
      seen |= 1 << checkAxis(axis);
    }
    if (axes.length != shape.length || Integer.bitCount(seen) != shape.length) {
      throw new IllegalArgumentException(
          Arrays.toString(axes) + " does not name each of " + shape.length + " axes once");
    }
    long[] newShape = new long[axes.length];
    long[] newStrides = new long[axes.length];
    for (int axis = 0; axis < axes.length; axis++) {
      newShape[axis] = shape[axes[axis]];
      newStrides[axis] = strides[axes[axis]];
    }
    return new TensorLayout(offset, newShape, newStrides);
  }

  TensorLayout reshape(long[] requested) {
    long[] newShape = resolve(requested);
    if (isContiguous()) {
      return rowMajor(offset, newShape);
    }
    // From the innermost axis out, each new axis is cut from a run of evenly spaced elements. A run
    // takes in the next old axis when it is too short, if that axis continues its spacing.
    long[] newStrides = new long[newShape.length];
    int next = shape.length - 1;
    long run = 1;
    long spacing = 1;
    for (int axis = newShape.length - 1; axis >= 0; axis--) {
      for (; run % newShape[axis] != 0; next--) {
        if (run == 1) {
          spacing = strides[next];
        } else if (shape[next] > 1 && strides[next] != run * spacing) {
          throw new IllegalArgumentException(
              this + " cannot take shape " + Arrays.toString(newShape) + " without a copy");
        }
        run *= shape[next];
      }
      newStrides[axis] = spacing;
      run /= newShape[axis];
      spacing = run == 1 ? 1 : spacing * newShape[axis];
    }
    return new TensorLayout(offset, newShape, newStrides);
  }

  /** A copy of a shape for the same elements, with its one -1 filled in. */
  private long[] resolve(long[] requested) {
    long[] resolved = requested.clone();
    for (int axis = 0; axis < resolved.length; axis++) {
      if (resolved[axis] == -1) {
        resolved[axis] = 1;
        long others = lengthOf(resolved);
        resolved[axis] = others == 0 ? 0 : length / others;
        break;
      }
    }
    if (lengthOf(resolved) != length) {
      throw new IllegalArgumentException(
          "the %d elements of shape %s do not fill shape %s"
              .formatted(length, Arrays.toString(shape), Arrays.toString(requested)));
    }
    return resolved;
  }

  int checkAxis(int axis) {
    if (axis < 0 || axis >= shape.length) {
      throw new IndexOutOfBoundsException(
          "shape " + Arrays.toString(shape) + " has no axis " + axis);
    }
    return axis;
  }

  private long checkIndex(int axis, long index) {
    if (index < 0 || index >= shape[axis]) {
      throw new IndexOutOfBoundsException(
          "index %d is outside axis %d of size %d".formatted(index, axis, shape[axis]));
    }
    return index;
  }

  @Override
  public String toString() {
    return "shape %s with strides %s at offset %d"
        .formatted(Arrays.toString(shape), Arrays.toString(strides), offset);
  }
}
