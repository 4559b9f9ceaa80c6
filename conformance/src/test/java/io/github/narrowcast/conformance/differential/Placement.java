package io.github.narrowcast.conformance.differential;

import io.github.narrowcast.Format;
import io.github.narrowcast.Storage;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.conformance.spec.Slot;
import io.github.narrowcast.scalar.Storable;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Chooses where a slot's elements lie: the kind of memory, the offset and the strides. */
final class Placement {
  private final Slot slot;
  private final String axes;
  private final Storage storage;
  private final Map<Character, Integer> shape;
  private final boolean written;
  private final Dice dice;

  private final Map<Character, Integer> strides = new TreeMap<>();
  private final Map<String, Object> arguments = new HashMap<>();
  private int offset;
  private MemorySegment whole;
  private MemorySegment data;
  private String kind = "";

  Placement(Slot slot, Map<Character, Integer> shape, boolean written, Dice dice) {
    this.slot = slot;
    this.axes = slot.axes();
    this.storage = slot.storage();
    this.shape = shape;
    this.written = written;
    this.dice = dice;
  }

  /**
   * Allocates the memory and makes the arguments that describe it.
   *
   * @param rowMultiple what the length of a raw carrier's last axis is rounded up to
   */
  Buffer place(int rowMultiple) {
    switch (slot.carrier()) {
      case ARRAY -> arguments.put(slot.name(), array(window(rowMultiple)));
      case SEGMENT -> arguments.put(slot.name(), segment(window(rowMultiple)));
      case TENSOR -> arguments.put(slot.name(), tensor());
      case PRIMITIVE, RETURN -> array(1);
    }
    int[] addresses = Axes.positions(axes, shape, offset, (axis, i) -> i * strides.get(axis));
    String description =
        "%s: %s, offset %d, strides %s".formatted(slot.name(), kind, offset, strides);
    return new Buffer(slot, addresses, whole, data, arguments, description);
  }

  /** Draws the offset and strides of a raw carrier, and returns the elements that it needs. */
  private int window(int rowMultiple) {
    int unit = storage.blockLength();
    if (slot.offset()) {
      offset = unit * dice.between(0, 9);
      arguments.put(slot.offsetName(), offset);
    }
    int step = 1;
    int last = 0;
    for (int i = axes.length() - 1; i >= 0; i--) {
      char axis = axes.charAt(i);
      boolean innermost = i == axes.length() - 1;
      if (Axes.has(slot.strided(), axis)) {
        step = innermost ? dice.between(1, 3) : step + unit * dice.between(0, 5);
        arguments.put(slot.strideName(axis), step);
      }
      strides.put(axis, step);
      int extent =
          innermost ? Math.ceilDiv(shape.get(axis), rowMultiple) * rowMultiple : shape.get(axis);
      last += (extent - 1) * step;
      step *= extent;
    }
    int length = Axes.count(axes, shape) == 0 ? 0 : last + 1;
    return offset + length + (dice.nextBoolean() ? 0 : unit * dice.between(1, 70));
  }

  /** A view that selects from, slices and permutes a larger tensor. */
  private Tensor<?> tensor() {
    boolean view = dice.percent(55);
    boolean blocks = storage instanceof Format;
    int movable = axes.length() - (blocks ? 1 : 0);
    String order =
        view && dice.nextBoolean()
            ? dice.shuffled(axes.substring(0, movable)) + axes.substring(movable)
            : axes;
    int spacing = view && !blocks && dice.percent(20) ? 2 : 1;
    long[] parent = new long[order.length() + spacing - 1];
    long[] starts = new long[order.length()];
    Arrays.fill(parent, spacing);
    offset = spacing - 1;
    int step = spacing;
    for (int i = order.length() - 1; i >= 0; i--) {
      int unit = i == order.length() - 1 ? storage.blockLength() : 1;
      boolean sliced = view && dice.nextBoolean();
      int start = sliced ? unit * dice.between(0, 2) : 0;
      int extent = start + shape.get(order.charAt(i)) + (sliced ? unit * dice.between(0, 2) : 0);
      starts[i] = start;
      parent[i] = extent;
      strides.put(order.charAt(i), step);
      offset += start * step;
      step *= extent;
    }
    Tensor<?> tensor =
        dice.nextBoolean()
            ? wrap(array(step), parent)
            : Tensor.wrap(storage, segment(step), parent);
    if (spacing > 1) {
      tensor = tensor.select(order.length(), 1);
    }
    for (int i = 0; i < order.length(); i++) {
      tensor = tensor.slice(i, starts[i], starts[i] + shape.get(order.charAt(i)));
    }
    return tensor.permute(
        IntStream.range(0, axes.length()).map(i -> order.indexOf(axes.charAt(i))).toArray());
  }

  private Tensor<?> wrap(Object array, long[] parent) {
    Class<? extends Storable> type =
        Class.forName(
                Storable.class.getModule(),
                Storable.class.getPackageName() + "." + storage.typeName())
            .asSubclass(Storable.class);
    return switch (array) {
      case byte[] bytes -> Tensor.wrap(type, bytes, parent);
      case short[] shorts -> Tensor.wrap(type, shorts, parent);
      case int[] ints -> Tensor.wrap(type, ints, parent);
      default -> Tensor.wrap(type, (float[]) array, parent);
    };
  }

  private Object array(int length) {
    Object array = Bits.toArray(storage, Bits.allocate(storage, length));
    whole = Bits.of(array);
    data = whole;
    kind = array.getClass().getSimpleName();
    return array;
  }

  /** A slice of native memory or of any kind of array, aligned or not, with bytes either side. */
  private MemorySegment segment(int length) {
    int bytes = (int) storage.byteSize(length);
    int before = dice.oneOf(0, 0, 64, 8, 4, 1, 3);
    int longs = (before + bytes + 64) / 8 + 1;
    whole =
        switch (dice.nextInt(10)) {
          case 0, 1 -> MemorySegment.ofArray(new byte[8 * longs]);
          case 2 -> MemorySegment.ofArray(new short[4 * longs]);
          case 3 -> MemorySegment.ofArray(new float[2 * longs]);
          case 4 -> MemorySegment.ofArray(new long[longs]);
          default -> Arena.ofAuto().allocate(8L * longs, 64);
        };
    data = whole.asSlice(before, bytes);
    boolean readOnly = !written && dice.percent(25);
    String base = whole.heapBase().map(array -> array.getClass().getSimpleName()).orElse("native");
    kind = "%s%s segment at byte %d".formatted(readOnly ? "read-only " : "", base, before);
    return readOnly ? data.asReadOnly() : data;
  }
}
