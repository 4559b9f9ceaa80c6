package io.github.narrowcast.conformance.differential;

import static io.github.narrowcast.DType.E8M0;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.U4;
import static io.github.narrowcast.DType.U8;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Overflow;
import io.github.narrowcast.Storage;
import io.github.narrowcast.conformance.differential.Parts.Spread;
import io.github.narrowcast.conformance.spec.Carrier;
import io.github.narrowcast.conformance.spec.Conversion;
import io.github.narrowcast.conformance.spec.Extents;
import io.github.narrowcast.conformance.spec.Input;
import io.github.narrowcast.conformance.spec.Output;
import io.github.narrowcast.conformance.spec.Side;
import io.github.narrowcast.conformance.spec.Slot;
import java.util.List;

/** Draws one legal cast, quantizer or dequantizer. */
final class ConversionDrawer {
  private final Dice dice;
  private final Parts parts;
  private final Carrier from;
  private final Carrier to;
  private final boolean cast;
  private final boolean namesAxes;
  private final String axes;

  ConversionDrawer(Dice dice) {
    this.dice = dice;
    this.parts = new Parts(dice);
    this.from = parts.carrier();
    this.to = parts.carrier();
    this.cast = dice.percent(35);
    this.namesAxes = !cast && dice.percent(85);
    this.axes = namesAxes || hasTensor() ? dice.oneOf("k", "nk", "nk", "nk", "bnk") : "n";
  }

  private boolean hasTensor() {
    return from == Carrier.TENSOR || to == Carrier.TENSOR;
  }

  /** Whether a tensor gives the shape, and the spec has no letters for it. */
  private boolean isShapeless() {
    return !namesAxes && hasTensor();
  }

  Conversion draw() {
    return cast ? cast() : dice.percent(60) ? quantize() : dequantize();
  }

  private Conversion cast() {
    DType source = dice.percent(30) ? F32 : dice.from(Types.STORABLE);
    DType target = dice.from(Types.STORABLE);
    Overflow overflow = null;
    if (!Types.isExact(source, target)) {
      if (!target.isInteger()) {
        overflow = Types.floatOverflow(target, dice);
      } else {
        overflow = source.isInteger() && dice.nextBoolean() ? Overflow.WRAP : Overflow.SATURATE;
      }
    }
    return conversion(
        new Input(slot("x", source, from), null, List.of()),
        new Output(slot("y", target, to), null, List.of(), overflow));
  }

  private Conversion quantize() {
    Input x = new Input(slot("x", dice.from(Types.REALS), from), null, List.of());
    if (dice.percent(20)) {
      Slot y = slot("y", dice.oneOf(Format.Q8_0, Format.Q4_0), to);
      return conversion(x, new Output(y, null, List.of(), null));
    }
    DType type = dice.from(Types.QUANTIZED);
    Slot y = slot("y", type, to);
    Spread spread = spread();
    boolean computed = dice.percent(65);
    boolean needsZero = computed && (type == U4 || type == U8);
    boolean zero = needsZero || (Types.takesZeroPoint(type) && dice.percent(40));
    Side zeroPoint = zero ? parts.zeroPoint(y, spread, computed) : null;
    List<Side> scales = computed ? computedScales(spread, zero) : parts.scales(y, spread);
    return conversion(x, new Output(y, zeroPoint, scales, null));
  }

  private List<Side> computedScales(Spread spread, boolean zero) {
    DType type = zero ? dice.from(Types.WIDE_FLOATS) : dice.from(Types.SCALES);
    Side scale = parts.scale("yScale", type, spread, true);
    if (zero || type == E8M0 || spread.axes().isEmpty() || dice.percent(60)) {
      return List.of(scale);
    }
    boolean computed = type == DType.F8E4M3 && dice.percent(70);
    return List.of(scale, parts.scale("yFactor", F32, Spread.PER_TENSOR, computed));
  }

  private Conversion dequantize() {
    DType target = dice.from(Types.REALS);
    Output y =
        new Output(slot("y", target, to), null, List.of(), Types.floatOverflow(target, dice));
    if (dice.percent(35)) {
      return conversion(
          new Input(slot("x", dice.oneOf(Format.values()), from), null, List.of()), y);
    }
    DType type =
        dice.percent(12)
            ? dice.oneOf(DType.I32, DType.BF16, DType.F16, F32)
            : dice.from(Types.QUANTIZED);
    Slot x = slot("x", type, from);
    Spread spread = spread();
    boolean zero = Types.takesZeroPoint(x.dtype()) && dice.percent(60);
    Side zeroPoint = zero ? parts.zeroPoint(x, spread, false) : null;
    return conversion(new Input(x, zeroPoint, parts.scales(x, spread)), y);
  }

  private Spread spread() {
    if (isShapeless()) {
      return Spread.PER_TENSOR;
    }
    char along = dice.percent(85) ? Axes.last(axes) : dice.shuffled(axes).charAt(0);
    return dice.nextBoolean()
        ? parts.blocks(axes, along, parts.blockLength())
        : parts.spread(axes, axes.substring(0, axes.length() - 1));
  }

  private Slot slot(String name, Storage storage, Carrier carrier) {
    return isShapeless()
        ? new Slot(name, storage, carrier, axes, carrier.isRaw() && dice.percent(30), "")
        : parts.slot(name, storage, carrier, axes);
  }

  private Conversion conversion(Input x, Output y) {
    int block = Math.max(x.slot().storage().blockLength(), y.slot().storage().blockLength());
    Extents extents =
        isShapeless()
            ? new Extents("")
            : parts.extents(axes, hasTensor() ? axes : "", Axes.last(axes), block);
    return new Conversion(x, y, extents, namesAxes);
  }
}
