package io.github.narrowcast.conformance.differential;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.E8M0;
import static io.github.narrowcast.DType.F16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.F4E2M1;
import static io.github.narrowcast.DType.F8E4M3;
import static io.github.narrowcast.DType.F8E5M2;
import static io.github.narrowcast.DType.I16;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I4;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U4;
import static io.github.narrowcast.DType.U8;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Metric;
import io.github.narrowcast.Order;
import io.github.narrowcast.Overflow;
import io.github.narrowcast.conformance.differential.Parts.Spread;
import io.github.narrowcast.conformance.spec.Carrier;
import io.github.narrowcast.conformance.spec.Extents;
import io.github.narrowcast.conformance.spec.Input;
import io.github.narrowcast.conformance.spec.Input.Use;
import io.github.narrowcast.conformance.spec.Output;
import io.github.narrowcast.conformance.spec.Output.Clamp;
import io.github.narrowcast.conformance.spec.Product;
import io.github.narrowcast.conformance.spec.Side;
import io.github.narrowcast.conformance.spec.Slot;
import io.github.narrowcast.conformance.spec.Spec;
import java.util.List;

/** Draws one legal contraction or distance. */
final class ProductDrawer {
  private record Subscripts(String a, String b, String y) {}

  private static final List<Subscripts> EVERYDAY =
      List.of(
          new Subscripts("k", "k", ""),
          new Subscripts("k", "nk", "n"),
          new Subscripts("k", "nk", "n"),
          new Subscripts("mk", "k", "m"),
          new Subscripts("k", "kn", "n"),
          new Subscripts("mk", "nk", "mn"),
          new Subscripts("mk", "nk", "mn"),
          new Subscripts("mk", "nk", "mn"),
          new Subscripts("mk", "nk", "nm"),
          new Subscripts("mk", "kn", "mn"),
          new Subscripts("mk", "kn", "mn"),
          new Subscripts("km", "kn", "mn"),
          new Subscripts("km", "nk", "nm"),
          new Subscripts("nk", "nk", "n"),
          new Subscripts("pmk", "nk", "pmn"),
          new Subscripts("mkb", "kb", "mb"),
          new Subscripts("mkb", "nkb", "mnb"),
          new Subscripts("bmk", "bnk", "bmn"));

  private final Dice dice;
  private final Parts parts;
  private final Metric metric;
  private final Subscripts axes;

  ProductDrawer(Dice dice) {
    this.dice = dice;
    this.parts = new Parts(dice);
    this.metric = dice.percent(18) ? dice.oneOf(Metric.values()) : null;
    this.axes = dice.percent(70) ? dice.from(EVERYDAY) : anySubscripts();
  }

  private Subscripts anySubscripts() {
    String batch = dice.some("bh", 25);
    String left = dice.some("m", 80) + dice.some("p", 30);
    String right = dice.some("n", 80) + dice.some("q", 30);
    String reduced = (metric == null ? dice.some("k", 88) : "k") + dice.some("j", 35);
    String a = batch + left + reduced + (metric == null ? dice.some("u", 12) : "");
    String b = batch + right + reduced + (metric == null ? dice.some("v", 12) : "");
    return new Subscripts(dice.shuffled(a), dice.shuffled(b), dice.shuffled(batch + left + right));
  }

  Product draw() {
    boolean sumsKAlone = Axes.without(axes.a + axes.b, axes.y).equals("kk");
    boolean quantized = metric == null && sumsKAlone && dice.percent(20);
    List<Input> inputs = quantized ? quantizedPair() : exactPair();
    Input a = inputs.getFirst();
    Input b = inputs.getLast();
    if (dice.percent(75)) {
      b = used(b, a);
    } else {
      a = used(a, b);
    }
    String all = axes.a + Axes.without(axes.b, axes.a);
    boolean integerSum = ProductReference.sumsIntegers(metric, a, b, Axes.without(all, axes.y));
    boolean wide = integerSum && (a.as() == null ? a.slot().dtype() : a.as()).bits() > 8;
    boolean cosine = metric != null && metric != Metric.SQUARED_L2;
    if (wide && cosine) {
      return draw(); // Norms that wrap mean nothing.
    }
    boolean integerResult = integerSum && !cosine && a.scales().isEmpty() && b.scales().isEmpty();
    Output y = output(integerResult, integerSum && !cosine);
    String known = known(a) + known(b) + (y.slot().carrier() == Carrier.TENSOR ? axes.y : "");
    int block = Math.max(a.slot().storage().blockLength(), b.slot().storage().blockLength());
    Extents extents = parts.extents(all, known, 'k', block);
    boolean wrapSum =
        wide || (integerSum && dice.percent(10) && (metric == null || metric == Metric.SQUARED_L2));
    Order order = !integerSum && !quantized && dice.percent(15) ? Order.SEQUENTIAL : Order.ANY;
    return new Product(metric, a, b, y, extents, wrapSum, order);
  }

  private static String known(Input input) {
    String all = input.slot().axes();
    if (input.use().isPacked() || input.slot().carrier() == Carrier.TENSOR) {
      return all;
    }
    return input.use() == Use.LISTED_ROWS ? all.substring(0, 1) : "";
  }

  private Input used(Input input, Input other) {
    if (input.quantized() || input.slot().axes().isEmpty()) {
      return input;
    }
    char first = input.slot().axes().charAt(0);
    // Nothing would tell how many rows a side holds if they were not its first axis.
    boolean listable =
        !Axes.has(other.slot().axes(), first)
            && Axes.has(axes.y, first)
            && input.sides().allMatch(side -> side.slot().axes().indexOf(first) <= 0);
    Use use = Use.WHOLE;
    if (metric == null && dice.percent(30)) {
      boolean bare = input.sides().allMatch(side -> side.block() == 1) && dice.percent(30);
      use = bare ? Use.PACKED_BARE : Use.PACKED;
    } else if (listable && dice.percent(30)) {
      use = Use.LISTED_ROWS;
    }
    return new Input(
        input.slot(), input.zero(), input.scales(), input.as(), input.quantized(), use);
  }

  private List<Input> exactPair() {
    DType family =
        dice.oneOf(
            I4, I4, I8, I8, I8, I8, I16, I32, F8E4M3, F8E5M2, BF16, BF16, F16, F32, F32, F32);
    boolean scaled = dice.percent(50);
    return List.of(
        input("x", axes.a, family, scaled && dice.percent(60)),
        input("w", axes.b, family, scaled && dice.percent(85)));
  }

  /** An input that is staged as {@code family}, or as a type that pairs with it. */
  private Input input(String name, String own, DType family, boolean scaled) {
    if (family == F32 && own.endsWith("k") && dice.percent(name.equals("w") ? 45 : 10)) {
      return formatted(name, own, F32);
    }
    DType natural = family == I4 ? dice.oneOf(I4, U4) : family == I8 ? dice.oneOf(I8, U8) : family;
    boolean widened = family != I4 && dice.percent(family == I8 ? 20 : 40);
    DType stored =
        widened
            ? dice.from(
                Types.STORABLE.stream()
                    .filter(t -> t != E8M0 && Types.isExact(t, natural))
                    .toList())
            : natural;
    DType as = stored == natural ? null : natural;
    boolean zero =
        Types.takesZeroPoint(stored)
            && (as == null || Types.differenceIsExact(stored, as))
            && dice.percent(45);
    Slot slot = parts.slot(name, stored, parts.carrier(), own);
    if (scaled && !own.isEmpty() && dice.percent(35)) {
      char along = dice.percent(85) && Axes.has(own, 'k') ? 'k' : Axes.last(own);
      return blockScaled(slot, along, parts.blockLength(), zero, as);
    }
    String free = free(own);
    return new Input(
        slot,
        zero ? parts.zeroPoint(slot, parts.spread(own, free), false) : null,
        scaled ? parts.scales(slot, parts.spread(own, free)) : List.of(),
        as,
        false,
        Use.WHOLE);
  }

  private String free(String own) {
    return Axes.where(own, axis -> Axes.has(axes.y, axis));
  }

  private Input formatted(String name, String own, DType as) {
    Slot slot = parts.slot(name, dice.oneOf(Format.values()), parts.carrier(), own);
    List<Side> scales =
        dice.percent(15) ? parts.scales(slot, parts.spread(free(own), free(own))) : List.of();
    return new Input(slot, null, scales, as, false, Use.WHOLE);
  }

  private Input blockScaled(Slot slot, char along, int block, boolean zero, DType as) {
    Spread blocks = parts.blocks(slot.axes(), along, block);
    String free = free(slot.axes());
    Spread zeros = dice.percent(70) ? blocks : parts.spread(free, free);
    Side zeroPoint = zero ? parts.zeroPoint(slot, zeros, false) : null;
    return new Input(slot, zeroPoint, parts.scales(slot, blocks), as, false, Use.WHOLE);
  }

  private List<Input> quantizedPair() {
    return dice.percent(85)
        ? List.of(activations("x", axes.a), weights("w", axes.b))
        : List.of(weights("x", axes.a), activations("w", axes.b));
  }

  private Input activations(String name, String own) {
    Slot slot = parts.slot(name, dice.from(Types.WIDE_FLOATS), parts.carrier(), own);
    return new Input(slot, null, List.of(), null, true, Use.WHOLE);
  }

  private Input weights(String name, String own) {
    if (own.endsWith("k") && dice.percent(60)) {
      return formatted(name, own, null);
    }
    DType type = dice.oneOf(I4, U4, I8, F4E2M1);
    Slot slot = parts.slot(name, type, parts.carrier(), own);
    boolean zero = (type == I4 || type == U4) && dice.percent(60);
    return blockScaled(slot, 'k', dice.oneOf(16, 32, 32, 48, 64, 128), zero, null);
  }

  private Output output(boolean integerResult, boolean integerSum) {
    boolean contracts = metric == null;
    boolean requantized = contracts && dice.percent(18);
    boolean integers = integerResult && !requantized;
    DType type;
    if (requantized) {
      type = dice.percent(3) ? I32 : dice.from(Types.QUANTIZED);
    } else if (integers) {
      type = dice.percent(65) ? I32 : dice.oneOf(I16, I8, U8, I4, U4);
    } else {
      type = dice.percent(65) ? F32 : dice.oneOf(BF16, BF16, F16, F16, F8E4M3, F8E5M2, F4E2M1);
    }
    boolean returned = axes.y.isEmpty() && dice.percent(70);
    Slot slot =
        returned
            ? new Slot(Spec.METHOD, type, Carrier.RETURN, "")
            : parts.slot("y", type, parts.carrier(), axes.y);
    Side bias =
        contracts && dice.percent(30) ? bias(integers || (integerSum && dice.nextBoolean())) : null;
    boolean accumulate = contracts && !returned && dice.percent(20);
    Clamp clamp = dice.percent(25) ? clamp(integers ? 3000 : 1.5) : Clamp.NONE;
    if (requantized) {
      String last = axes.y.substring(Math.max(0, axes.y.length() - 1));
      boolean zero = Types.takesZeroPoint(type) && dice.percent(70);
      Side zeroPoint = zero ? parts.zeroPoint(slot, parts.spread(axes.y, last), false) : null;
      List<Side> scales = parts.scales(slot, parts.spread(axes.y, last));
      return new Output(slot, zeroPoint, scales, null, bias, accumulate, clamp);
    }
    Overflow overflow = null;
    if (!integers) {
      overflow = Types.floatOverflow(type, dice);
    } else if (type != I32 || bias != null || accumulate) {
      overflow = dice.oneOf(Overflow.WRAP, Overflow.SATURATE);
    }
    return new Output(slot, null, List.of(), overflow, bias, accumulate, clamp);
  }

  private Side bias(boolean integer) {
    String along =
        axes.y.isEmpty() ? "" : dice.shuffled(axes.y).substring(dice.nextInt(axes.y.length()));
    Spread spread = dice.percent(12) ? Spread.PER_TENSOR : new Spread(along, 1);
    DType type = integer ? I32 : dice.from(Types.REALS);
    if (spread.axes().isEmpty() && (!axes.y.isEmpty() || dice.nextBoolean())) {
      return new Side(new Slot("bias", integer ? I32 : F32, Carrier.PRIMITIVE, ""), 1);
    }
    return new Side(parts.side("bias", type, spread, false), 1);
  }

  private Clamp clamp(double unit) {
    boolean relu = dice.nextBoolean();
    double min = relu || dice.percent(30) ? Double.NEGATIVE_INFINITY : -unit * dice.between(1, 9);
    double max = dice.nextBoolean() ? Double.POSITIVE_INFINITY : unit * dice.between(1, 9);
    return new Clamp(relu, min, max);
  }
}
