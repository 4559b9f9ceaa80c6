package io.github.narrowcast.conformance.differential;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Storage;
import io.github.narrowcast.conformance.spec.Carrier;
import io.github.narrowcast.conformance.spec.Extents;
import io.github.narrowcast.conformance.spec.Side;
import io.github.narrowcast.conformance.spec.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Draws the parts that all kinds of spec have: carriers, side operands and extents. */
final class Parts {
  /** The axes that a side operand varies along, and its block along the last of them. */
  record Spread(String axes, int block) {
    static final Spread PER_TENSOR = new Spread("", 1);
  }

  private final Dice dice;

  Parts(Dice dice) {
    this.dice = dice;
  }

  Carrier carrier() {
    return dice.oneOf(Carrier.ARRAY, Carrier.SEGMENT, Carrier.TENSOR);
  }

  Slot slot(String name, Storage storage, Carrier carrier, String axes) {
    boolean window = carrier.isRaw() && dice.percent(35);
    String strided = window ? dice.some(axes, 45) : "";
    if (storage instanceof Format) {
      strided = Axes.without(strided, axes.substring(axes.length() - 1));
    }
    return new Slot(name, storage, carrier, axes, window && dice.percent(70), strided);
  }

  /** Per tensor, or along some of {@code axes}: mostly those that are {@code usual}. */
  Spread spread(String axes, String usual) {
    if (dice.percent(35)) {
      return Spread.PER_TENSOR;
    }
    return new Spread(dice.percent(70) ? usual : dice.shuffled(dice.some(axes, 60)), 1);
  }

  /** Blocks along one axis, and mostly a value for each position of the others. */
  Spread blocks(String axes, char along, int block) {
    String others = Axes.without(axes, String.valueOf(along));
    return new Spread(
        (dice.percent(80) ? others : dice.shuffled(dice.some(others, 60))) + along, block);
  }

  int blockLength() {
    return dice.oneOf(16, 32, 32, 32, 64, 128, 8, 2, 24);
  }

  Side zeroPoint(Slot owner, Spread spread, boolean computed) {
    Slot slot = side(owner.name() + "Zero", owner.dtype(), spread, !computed);
    return new Side(slot, spread.block(), false, computed);
  }

  Side scale(String name, DType type, Spread spread, boolean computed) {
    Slot slot = side(name, type, spread, !computed && type == DType.F32);
    return new Side(slot, spread.block(), !computed && dice.percent(15), computed);
  }

  /** A given scale, and sometimes a second one for the whole tensor. */
  List<Side> scales(Slot owner, Spread spread) {
    List<Side> scales = new ArrayList<>();
    scales.add(scale(owner.name() + "Scale", dice.from(Types.SCALES), spread, false));
    if (dice.percent(20)) {
      scales.add(scale(owner.name() + "Factor", DType.F32, Spread.PER_TENSOR, false));
    }
    return scales;
  }

  Slot side(String name, DType type, Spread spread, boolean mayBePrimitive) {
    if (mayBePrimitive && spread.axes().isEmpty() && dice.percent(75)) {
      return new Slot(name, type, Carrier.PRIMITIVE, "");
    }
    return slot(name, type, carrier(), spread.axes());
  }

  /**
   * Fixes some extents, and passes those that are neither fixed nor {@code known}.
   *
   * @param blocked the axis whose extent is a multiple of {@code block}
   */
  Extents extents(String axes, String known, char blocked, int block) {
    SortedMap<Character, Integer> fixed = new TreeMap<>();
    if (dice.percent(20)) {
      Regime regime =
          dice.oneOf(Regime.FEW_ROWS, Regime.MEDIUM, Regime.ROUND, Regime.TINY, Regime.BLOCKED);
      fixed.putAll(regime.draw(axes, dice));
      fixed.computeIfPresent(blocked, (_, extent) -> Math.ceilDiv(extent, block) * block);
      String kept = dice.some(axes, dice.oneOf(50, 100));
      fixed.keySet().removeIf(axis -> !Axes.has(kept, axis));
    }
    String passed =
        Axes.where(
            axes,
            axis -> !(Axes.has(known, axis) || fixed.containsKey((char) axis)) || dice.percent(10));
    return new Extents(fixed, passed, dice.percent(25));
  }
}
