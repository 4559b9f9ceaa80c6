package io.github.narrowcast;

import io.github.narrowcast.scalar.Codes;
import io.github.narrowcast.scalar.Scalar;
import io.github.narrowcast.scalar.Storable;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A typed view of an array or a segment, with a shape, strides and an offset that count elements.
 *
 * <p>A view is immutable and always lies inside its memory. Slicing, transposing and reshaping give
 * another view of the same memory and never copy. A view of a block {@link Format} runs through
 * whole blocks along one axis of stride 1, and has no element access.
 *
 * <p>An axis or index out of range is an {@link IndexOutOfBoundsException}, and an impossible shape
 * is an {@link IllegalArgumentException}.
 *
 * @param <T> the element type: a scalar class or a format marker
 */
public final class Tensor<T extends Storable> {
  /** The most axes that a tensor may have. */
  public static final int MAX_RANK = 16;

  private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;
  private static final int CACHE_LINE = 64;
  private static final int PRINTED_ELEMENTS = 8;

  private final Storage storage;
  private final @Nullable Object array;
  private final MemorySegment segment;
  private final TensorLayout layout;

  private Tensor(
      Storage storage, @Nullable Object array, MemorySegment segment, TensorLayout layout) {
    if (!layout.keepsBlocksWhole(storage.blockLength())) {
      throw new IllegalArgumentException(
          "%s splits the blocks of %s, which hold %d elements each"
              .formatted(layout, storage, storage.blockLength()));
    }
    long needed = byteSize(storage, layout);
    if (needed > segment.byteSize()) {
      throw new IllegalArgumentException(
          "%s needs %d bytes of %s, but the memory has %d"
              .formatted(layout, needed, storage, segment.byteSize()));
    }
    this.storage = storage;
    this.array = array;
    this.segment = segment;
    this.layout = layout;
  }

  /**
   * {@return a row-major tensor of zero bits on a new array} One that is too long for an array lies
   * off the heap and is freed by the garbage collector.
   *
   * @param <T> the element type
   * @param type its class
   * @param shape the size of each axis
   */
  public static <T extends Storable> Tensor<T> allocate(Class<T> type, long... shape) {
    Storage storage = Storable.storageOf(type);
    TensorLayout layout = rowMajor(storage, shape);
    Class<?> carrier = storage.carrier();
    long units = carrier == byte.class ? byteSize(storage, layout) : layout.length;
    if (units > MAX_ARRAY_LENGTH) {
      return allocate(type, Arena.ofAuto(), shape);
    }
    if (carrier == byte.class) {
      return wrap(type, new byte[(int) units], shape);
    }
    if (carrier == short.class) {
      return wrap(type, new short[(int) units], shape);
    }
    return carrier == int.class
        ? wrap(type, new int[(int) units], shape)
        : wrap(type, new float[(int) units], shape);
  }

  /**
   * {@return a row-major tensor of zero bits off the heap, aligned to a cache line}
   *
   * @param <T> the element type
   * @param type its class
   * @param arena what decides the lifetime of the memory
   * @param shape the size of each axis
   */
  public static <T extends Storable> Tensor<T> allocate(Class<T> type, Arena arena, long... shape) {
    Storage storage = Storable.storageOf(type);
    TensorLayout layout = rowMajor(storage, shape);
    return new Tensor<>(
        storage, null, arena.allocate(byteSize(storage, layout), CACHE_LINE), layout);
  }

  /**
   * {@return a row-major view of 4-bit or 8-bit elements, or of blocks}
   *
   * @param <T> the element type
   * @param type its class
   * @param array the elements, and perhaps more after them
   * @param shape the size of each axis
   * @throws IllegalArgumentException if the memory is too short or does not carry the type
   */
  public static <T extends Storable> Tensor<T> wrap(Class<T> type, byte[] array, long... shape) {
    return over(Storable.storageOf(type), array, MemorySegment.ofArray(array), shape);
  }

  /**
   * {@return a row-major view of 16-bit elements}
   *
   * @param <T> the element type
   * @param type its class
   * @param array the elements, and perhaps more after them
   * @param shape the size of each axis
   * @throws IllegalArgumentException if the memory is too short or does not carry the type
   */
  public static <T extends Storable> Tensor<T> wrap(Class<T> type, short[] array, long... shape) {
    return over(Storable.storageOf(type), array, MemorySegment.ofArray(array), shape);
  }

  /**
   * {@return a row-major view of I32 elements}
   *
   * @param <T> the element type
   * @param type its class
   * @param array the elements, and perhaps more after them
   * @param shape the size of each axis
   * @throws IllegalArgumentException if the memory is too short or does not carry the type
   */
  public static <T extends Storable> Tensor<T> wrap(Class<T> type, int[] array, long... shape) {
    return over(Storable.storageOf(type), array, MemorySegment.ofArray(array), shape);
  }

  /**
   * {@return a row-major view of F32 elements}
   *
   * @param <T> the element type
   * @param type its class
   * @param array the elements, and perhaps more after them
   * @param shape the size of each axis
   * @throws IllegalArgumentException if the memory is too short or does not carry the type
   */
  public static <T extends Storable> Tensor<T> wrap(Class<T> type, float[] array, long... shape) {
    return over(Storable.storageOf(type), array, MemorySegment.ofArray(array), shape);
  }

  /**
   * {@return a row-major view of a segment, which is little-endian and needs no alignment}
   *
   * @param <T> the element type
   * @param type its class
   * @param segment the elements, and perhaps more after them
   * @param shape the size of each axis
   * @throws IllegalArgumentException if the memory is too short
   */
  public static <T extends Storable> Tensor<T> wrap(
      Class<T> type, MemorySegment segment, long... shape) {
    return over(Storable.storageOf(type), null, segment, shape);
  }

  /**
   * {@return a row-major view whose type is known only at run time} {@link #as} recovers the type.
   *
   * @param storage a storable dtype or a format
   * @param segment the elements, and perhaps more after them
   * @param shape the size of each axis
   * @throws IllegalArgumentException if the memory is too short or the dtype is not storable
   */
  public static Tensor<?> wrap(Storage storage, MemorySegment segment, long... shape) {
    return over(storage, null, segment, shape);
  }

  private static <T extends Storable> Tensor<T> over(
      Storage storage, @Nullable Object array, MemorySegment segment, long[] shape) {
    TensorLayout layout = rowMajor(storage, shape);
    if (array != null && array.getClass().getComponentType() != storage.carrier()) {
      throw new IllegalArgumentException(
          "%s is carried by %s[], not by %s"
              .formatted(storage, storage.carrier(), array.getClass().getSimpleName()));
    }
    return new Tensor<>(storage, array, Objects.requireNonNull(segment, "segment"), layout);
  }

  private static TensorLayout rowMajor(Storage storage, long[] shape) {
    if (storage instanceof DType dtype && !dtype.isStorable()) {
      throw new IllegalArgumentException(dtype + " is a staging type and is never stored");
    }
    TensorLayout layout = TensorLayout.rowMajor(0, shape.clone());
    long row = shape.length == 0 ? 1 : layout.shape[shape.length - 1];
    if (row % storage.blockLength() != 0) {
      throw new IllegalArgumentException(
          "the last axis of shape %s must hold whole %s blocks of %d elements"
              .formatted(Arrays.toString(shape), storage, storage.blockLength()));
    }
    return layout;
  }

  private static long byteSize(Storage storage, TensorLayout layout) {
    try {
      return storage.byteSize(layout.end);
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(layout + " needs more bytes than a long counts", e);
    }
  }

  /**
   * {@return any view of the same memory} It may reach outside this view, and a stride of 0 repeats
   * an element.
   *
   * @param offset the first element, counted from the start of {@link #segment()}
   * @param shape the size of each axis
   * @param strides the elements between neighbours along each axis, none negative
   * @throws IllegalArgumentException if the view would not lie inside the memory
   */
  public Tensor<T> strided(long offset, long[] shape, long[] strides) {
    return view(new TensorLayout(offset, shape.clone(), strides.clone()));
  }

  /**
   * {@return the part of this view between two indices of an axis}
   *
   * @param axis the axis to cut
   * @param from the first index
   * @param to one past the last index
   */
  public Tensor<T> slice(int axis, long from, long to) {
    return view(layout.slice(axis, from, to));
  }

  /**
   * {@return the part of this view at one index of an axis, without that axis}
   *
   * @param axis the axis to drop
   * @param index the index to keep
   */
  public Tensor<T> select(int axis, long index) {
    return view(layout.select(axis, index));
  }

  /** {@return this view with its axes in reverse order} */
  public Tensor<T> transpose() {
    return view(layout.reverse());
  }

  /**
   * {@return this view with two axes swapped}
   *
   * @param first one axis
   * @param second the other
   */
  public Tensor<T> transpose(int first, int second) {
    return view(layout.swap(first, second));
  }

  /**
   * {@return this view with its axes in another order}
   *
   * @param axes for each axis of the result, the axis of this view that it is
   */
  public Tensor<T> permute(int... axes) {
    return view(layout.permute(axes));
  }

  /**
   * {@return the same elements, in the same row-major order, in another shape}
   *
   * @param shape the size of each axis; one may be -1, to take what the others leave
   * @throws IllegalArgumentException if the length differs, or no strides can express the result
   */
  public Tensor<T> reshape(long... shape) {
    return view(layout.reshape(shape));
  }

  private Tensor<T> view(TensorLayout other) {
    return new Tensor<>(storage, array, segment, other);
  }

  /**
   * {@return this tensor, once its element type is checked} Nothing is converted.
   *
   * @param <U> the expected element type
   * @param type its class
   * @throws IllegalArgumentException if the tensor holds another type
   */
  @SuppressWarnings("unchecked") // A storage has one class.
  public <U extends Storable> Tensor<U> as(Class<U> type) {
    if (!storage.equals(Storable.storageOf(type))) {
      throw new IllegalArgumentException(
          "the tensor holds " + storage.typeName() + ", not " + type.getSimpleName());
    }
    return (Tensor<U>) this;
  }

  /**
   * {@return one element}
   *
   * @param indices one index for each axis
   * @throws UnsupportedOperationException if the tensor holds blocks
   */
  @SuppressWarnings("unchecked") // T is the class of the dtype.
  public T get(long... indices) {
    return (T) Scalar.ofCode(dtype(), read(layout.position(indices)));
  }

  /**
   * Stores one element.
   *
   * @param value the element
   * @param indices one index for each axis
   * @throws UnsupportedOperationException if the tensor holds blocks
   */
  public void set(T value, long... indices) {
    DType dtype = dtype();
    Scalar<?> scalar = (Scalar<?>) Objects.requireNonNull(value, "value");
    if (scalar.dtype() != dtype) {
      throw new IllegalArgumentException("the tensor holds " + dtype + ", not " + scalar.dtype());
    }
    write(scalar.code(), indices);
  }

  /**
   * {@return one element of any dtype, which is exact but for an I32 beyond 2^24}
   *
   * @param indices one index for each axis
   * @throws UnsupportedOperationException if the tensor holds blocks
   */
  public float getFloat(long... indices) {
    return Codes.toFloat(dtype(), read(layout.position(indices)));
  }

  /**
   * Stores one element. A float dtype rounds it to nearest even, with its default {@link Overflow}.
   *
   * @param value the element
   * @param indices one index for each axis
   * @throws IllegalArgumentException if the dtype is an integer that does not hold the value
   * @throws UnsupportedOperationException if the tensor holds blocks
   */
  public void setFloat(float value, long... indices) {
    DType dtype = dtype();
    if (dtype.isInteger()
        && !(value == Math.rint(value) && dtype.min() <= value && value <= dtype.max())) {
      throw new IllegalArgumentException(value + " is not a value of " + dtype);
    }
    write(Codes.fromFloat(dtype, value, null), indices);
  }

  /**
   * {@return one element of an integer dtype}
   *
   * @param indices one index for each axis
   * @throws UnsupportedOperationException if the tensor holds floats or blocks
   */
  public int getInt(long... indices) {
    DType dtype = dtype();
    if (!dtype.isInteger()) {
      throw new UnsupportedOperationException("the tensor holds " + dtype + "; use getFloat");
    }
    return Codes.toInt(dtype, read(layout.position(indices)));
  }

  /**
   * Stores one element. A float dtype rounds it to nearest even, with its default {@link Overflow}.
   *
   * @param value the element
   * @param indices one index for each axis
   * @throws IllegalArgumentException if the dtype is an integer that does not hold the value
   * @throws UnsupportedOperationException if the tensor holds blocks
   */
  public void setInt(int value, long... indices) {
    DType dtype = dtype();
    write(
        dtype.isInteger() ? Codes.fromLongExact(dtype, value) : Codes.fromLong(dtype, value, null),
        indices);
  }

  /**
   * {@return a copy of the elements in row-major order, as {@link #getFloat} reads them}
   *
   * @throws UnsupportedOperationException if the tensor holds blocks, or too much for an array
   */
  public float[] toFloatArray() {
    DType dtype = dtype();
    if (layout.length > MAX_ARRAY_LENGTH) {
      throw new UnsupportedOperationException(layout.length + " elements do not fit an array");
    }
    boolean contiguous = isContiguous();
    float[] values = new float[(int) layout.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = Codes.toFloat(dtype, read(contiguous ? offset() + i : layout.positionOfNth(i)));
    }
    return values;
  }

  private DType dtype() {
    if (storage instanceof DType dtype) {
      return dtype;
    }
    throw new UnsupportedOperationException(
        storage + " elements exist only in blocks; convert them with a @Dequantize kernel");
  }

  private int read(long position) {
    return Codes.get(dtype(), array != null ? array : segment, position);
  }

  private void write(int code, long[] indices) {
    Codes.set(dtype(), array != null ? array : segment, layout.position(indices), code);
  }

  /** {@return the dtype or format of the elements} */
  public Storage storage() {
    return storage;
  }

  /** {@return the number of axes} */
  public int rank() {
    return layout.shape.length;
  }

  /** {@return a copy of the size of each axis} */
  public long[] shape() {
    return layout.shape.clone();
  }

  /**
   * {@return the size of an axis}
   *
   * @param axis the axis, from 0
   */
  public long size(int axis) {
    return layout.shape[layout.checkAxis(axis)];
  }

  /**
   * {@return the elements between neighbours along an axis}
   *
   * @param axis the axis, from 0
   */
  public long stride(int axis) {
    return layout.strides[layout.checkAxis(axis)];
  }

  /** {@return the first element, counted from the start of {@link #segment()}} */
  public long offset() {
    return layout.offset;
  }

  /** {@return the number of elements} */
  public long length() {
    return layout.length;
  }

  /** {@return whether the elements lie in row-major order with no gaps} */
  public boolean isContiguous() {
    return layout.isContiguous();
  }

  /** {@return the whole array under this view, or null if it was made from a segment} */
  public @Nullable Object array() {
    return array;
  }

  /** {@return the whole memory under this view, which is a heap segment for an array} */
  public MemorySegment segment() {
    return segment;
  }

  /**
   * {@return the type, the shape and the first few elements, such as {@code Tensor<Int8>[1, 2] {3,
   * 4}}} Blocks, and memory that this thread cannot read, show no elements.
   */
  @Override
  public String toString() {
    String header = "Tensor<" + storage.typeName() + ">" + Arrays.toString(layout.shape);
    boolean readable = segment.scope().isAlive() && segment.isAccessibleBy(Thread.currentThread());
    if (!readable || !(storage instanceof DType dtype)) {
      return header;
    }
    StringJoiner elements = new StringJoiner(", ", " {", "}");
    for (int i = 0; i < Math.min(layout.length, PRINTED_ELEMENTS); i++) {
      elements.add(Scalar.ofCode(dtype, read(layout.positionOfNth(i))).toString());
    }
    return header + (layout.length > PRINTED_ELEMENTS ? elements.add("...") : elements);
  }
}
