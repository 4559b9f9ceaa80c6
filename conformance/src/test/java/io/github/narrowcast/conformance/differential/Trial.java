package io.github.narrowcast.conformance.differential;

import io.github.narrowcast.conformance.spec.Input;
import io.github.narrowcast.conformance.spec.Operand;
import io.github.narrowcast.conformance.spec.Output;
import io.github.narrowcast.conformance.spec.Side;
import io.github.narrowcast.conformance.spec.Slot;
import io.github.narrowcast.conformance.spec.Spec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The operands of one call of a spec: their shape, their memory, and views of their values. */
final class Trial {
  private final Map<Character, Integer> shape;
  private final Dice dice;
  private final Map<Slot, Buffer> buffers = new LinkedHashMap<>();
  private final List<Buffer> written = new ArrayList<>();
  private final Map<String, Object> arguments = new HashMap<>();
  private Input listed;
  private int[] rows;
  private int storedRows;

  Trial(Spec spec, Map<Character, Integer> shape, Dice dice) {
    this.shape = shape;
    this.dice = dice;
    shape.forEach((axis, extent) -> arguments.put(axis.toString(), extent));
    for (Input input : spec.inputs()) {
      if (input.use() == Input.Use.LISTED_ROWS) {
        int count = shape.get(input.slot().axes().charAt(0));
        listed = input;
        storedRows = dice.between(1, count + 9);
        rows = dice.ints(count, 0, storedRows).toArray();
        arguments.put(input.rowsName(), rows);
      }
      place(input);
    }
    place(spec.output());
    placeSide(spec.output(), spec.output().bias(), 1);
  }

  private void place(Operand operand) {
    String axes = operand.slot().axes();
    int rowMultiple = 1;
    for (Side scale : operand.scales()) {
      rowMultiple = Math.max(rowMultiple, axes.isEmpty() ? 1 : scale.blockAlong(Axes.last(axes)));
      placeSide(operand, scale, 1);
    }
    Side zero = operand.zero();
    placeSide(
        operand, zero, zero != null && zero.block() > 1 && zero.slot().dtype().bits() == 4 ? 2 : 1);
    place(operand.slot(), storedShape(operand, null), operand instanceof Output, rowMultiple);
  }

  private void placeSide(Operand owner, Side side, int rowMultiple) {
    if (side != null) {
      place(side.slot(), storedShape(owner, side), side.computed(), rowMultiple);
    }
  }

  private void place(
      Slot slot, Map<Character, Integer> stored, boolean isWritten, int rowMultiple) {
    Buffer buffer = new Placement(slot, stored, isWritten, dice).place(rowMultiple);
    buffer.scribble(dice);
    buffers.put(slot, buffer);
    if (isWritten) {
      written.add(buffer);
    }
  }

  /** The extents in memory of an operand, or of its side if that is not null. */
  private Map<Character, Integer> storedShape(Operand owner, Side side) {
    Map<Character, Integer> stored = new HashMap<>(shape);
    if (owner.equals(listed)) {
      stored.put(listed.slot().axes().charAt(0), storedRows);
    }
    if (side != null) {
      stored.replaceAll((axis, extent) -> Math.ceilDiv(extent, side.blockAlong(axis)));
    }
    return stored;
  }

  Map<Character, Integer> shape() {
    return shape;
  }

  Buffer buffer(Slot slot) {
    return buffers.get(slot);
  }

  Collection<Buffer> buffers() {
    return buffers.values();
  }

  /** The output and any computed sides. */
  List<Buffer> written() {
    return written;
  }

  Map<String, Object> arguments() {
    Map<String, Object> all = new HashMap<>(arguments);
    buffers.values().forEach(buffer -> all.putAll(buffer.arguments()));
    return all;
  }

  /** For each point of {@code axes}, its element of an operand, or of a side that is not null. */
  int[] elements(Operand owner, Side side, String axes) {
    Map<Character, Integer> stored = storedShape(owner, side);
    String own = (side == null ? owner.slot() : side.slot()).axes();
    int rowAxis = owner.equals(listed) ? listed.slot().axes().charAt(0) : -1;
    return Axes.positions(
        axes,
        shape,
        0,
        (axis, i) ->
            (axis == rowAxis ? rows[i] : i)
                / (side == null ? 1 : side.blockAlong(axis))
                * Axes.stride(own, stored, axis));
  }

  /** The value of a side at each point of {@code axes}: zero if it is null. */
  double[] spread(Operand owner, Side side, String axes) {
    if (side == null) {
      return new double[Axes.count(axes, shape)];
    }
    double[] values = buffer(side.slot()).values();
    return Arrays.stream(elements(owner, side, axes)).mapToDouble(i -> values[i]).toArray();
  }

  /** What an operand's scales come to in f32, at each point of {@code axes}. */
  float[] factors(Operand operand, String axes) {
    float[] multiplier = new float[Axes.count(axes, shape)];
    Arrays.fill(multiplier, 1);
    float[] divisor = multiplier.clone();
    for (Side scale : operand.scales()) {
      double[] values = spread(operand, scale, axes);
      float[] product = scale.divide() ? divisor : multiplier;
      for (int i = 0; i < product.length; i++) {
        product[i] *= (float) values[i];
      }
    }
    for (int i = 0; i < multiplier.length; i++) {
      multiplier[i] /= divisor[i];
    }
    return multiplier;
  }

  /** The elements that take part, less their zero points and, if {@code scaled}, scaled in f32. */
  double[] values(Operand operand, boolean scaled) {
    String axes = operand.slot().axes();
    double[] stored = buffer(operand.slot()).values();
    double[] zeros = spread(operand, operand.zero(), axes);
    int[] elements = elements(operand, null, axes);
    float[] factors = scaled && !operand.scales().isEmpty() ? factors(operand, axes) : null;
    double[] values = new double[elements.length];
    for (int i = 0; i < values.length; i++) {
      double centred = stored[elements[i]] - zeros[i];
      values[i] = factors == null ? centred : (float) centred * factors[i];
    }
    return values;
  }

  @Override
  public String toString() {
    return shape + buffers().stream().map(buffer -> "\n  " + buffer).collect(Collectors.joining());
  }
}
