package io.github.narrowcast.processor.plan;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Order;
import io.github.narrowcast.Overflow;
import io.github.narrowcast.processor.model.Buffer;
import io.github.narrowcast.processor.model.Carrier;
import io.github.narrowcast.processor.model.Input;
import io.github.narrowcast.processor.model.Output;
import io.github.narrowcast.processor.model.Product;
import io.github.narrowcast.processor.model.Side;
import io.github.narrowcast.processor.plan.LoopPlan.Memory;
import io.github.narrowcast.processor.plan.LoopPlan.Source;
import io.github.narrowcast.processor.plan.LoopPlan.Sum;
import io.github.narrowcast.spi.Role;
import io.github.narrowcast.spi.RowJob;
import io.github.narrowcast.spi.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans a contraction or distance. The blocked schedule needs only readers and a writer; an input
 * also gets each streaming loop that its axes, carrier and fixed extents let the runtime choose.
 */
final class ProductPlanner {
  private final Product product;
  private final Output output;
  private final String reduced;
  private final boolean integers;
  private final boolean sequential;

  /** Whether an integer sum has an operand too wide to be exact in floats. */
  private final boolean wide;

  private final boolean paired;

  ProductPlanner(Product product) {
    this.product = product;
    output = product.output();
    reduced = product.reducedAxes();
    integers = product.accumulator() == DType.I32;
    sequential = product.order() == Order.SEQUENTIAL && !integers;
    wide = integers && (bits(product.a()) > 8 || bits(product.b()) > 8);
    paired =
        freeAxes(product.a(), product.b()).isEmpty()
            && freeAxes(product.b(), product.a()).isEmpty();
  }

  KernelPlan plan() {
    Operands operands = new Operands();
    input(operands, Role.A, product.a(), product.b());
    input(operands, Role.B, product.b(), product.a());
    LoopPlan.Epilogue epilogue = epilogue();
    operands.output(output, product.result(), epilogue.isEmpty() ? List.of() : List.of(epilogue));
    return new KernelPlan(operands.plans(), epilogue.isEmpty() ? dot() : null);
  }

  private static int bits(Input input) {
    return input.buffer().dtype().bits();
  }

  private String freeAxes(Input input, Input partner) {
    StringBuilder free = new StringBuilder();
    input
        .buffer()
        .axes()
        .chars()
        .filter(axis -> output.buffer().has((char) axis) && !partner.buffer().has((char) axis))
        .forEach(free::appendCodePoint);
    return free.toString();
  }

  /** Whether it takes more than a codec and one zero point per row to get an element's value. */
  private boolean isDecoded(Input input) {
    Side zero = input.zeroPoint();
    return input.buffer().storage() instanceof Format
        || input.quantized()
        || product.scalesBeforeSum(input)
        || (zero != null && (!integers || zero.variesAlong(reduced)));
  }

  private void input(Operands operands, Role role, Input input, Input partner) {
    boolean intRuns = wide && input.zeroPoint() == null;
    List<Trait> traits = new ArrayList<>();
    Operands.addIf(traits, Trait.LISTED, input.rows() != null);
    Operands.addIf(traits, Trait.QUANTIZED, input.quantized());
    Operands.addIf(traits, Trait.SCALED_FIRST, product.scalesBeforeSum(input));
    Operands.addIf(traits, Trait.DECODED, isDecoded(input));
    Operands.addIf(traits, Trait.INT_RUNS, intRuns);
    List<LoopPlan> loops = new ArrayList<>();
    if (paired ? role == Role.B : canStream(input, partner)) {
      loops.add(rows(partner, input));
      if (canLieAcross(input, partner)) {
        loops.add(
            new LoopPlan.Columns(
                source(input, Operands.memories(input.buffer())),
                product.metric() != null,
                sequential));
      }
    }
    Source run = intRuns ? Source.INT_RUN : Source.FLOAT_RUN;
    operands.input(
        role, input, traits, Operands.convert(Operands.stored(input.buffer()), run, null), loops);
  }

  /**
   * Block-scaled rows are dequantized in registers where that can be done, and else by the runtime.
   */
  private LoopPlan rows(Input x, Input w) {
    Buffer buffer = w.buffer();
    List<Memory> memories = Operands.memories(buffer);
    boolean plain = !paired && !sequential && product.metric() == null;
    if (plain
        && buffer.storage() instanceof Format format
        && format.blockLength() == 32
        && !product.scalesBeforeSum(w)) {
      return new LoopPlan.BlockRows(format, memories);
    }
    boolean scalesRows = scalesRows(x, w);
    // The loop for groups is the faster one at splitting bytes into nibbles.
    int group = plain && (!scalesRows || bits(w) == 4) ? group(w) : 0;
    if (group > 0) {
      return new LoopPlan.GroupRows(stored(w, memories), group);
    }
    // Many rows share x, so one that is costly to widen is widened once.
    DType xType = x.buffer().dtype();
    boolean runOfX = isDecoded(x) || (!paired && !xType.isInteger() && xType.exponentBits() < 8);
    Source xs = runOfX ? Source.FLOAT_RUN : source(x, List.of(Memory.ARRAY));
    Source ws = scalesRows ? stored(w, memories) : source(w, memories);
    return new LoopPlan.Rows(sum(xs, ws, scalesRows), paired, runOfX, isDecoded(w) && !scalesRows);
  }

  /** Whether a single x meets rows that each have one scale. Several would share their decoding. */
  private boolean scalesRows(Input x, Input w) {
    return decodesInRegisters(w)
        && !paired
        && freeAxes(x, w).isEmpty()
        && sides(w).stream().noneMatch(side -> side.variesAlong(reduced));
  }

  private boolean decodesInRegisters(Input input) {
    return !integers
        && isDecoded(input)
        && !input.quantized()
        && input.buffer().storage() instanceof DType;
  }

  private static List<Side> sides(Input input) {
    return Stream.concat(input.scales().stream(), Stream.ofNullable(input.zeroPoint())).toList();
  }

  /** The terms of a float sum that share a code's scale and zero point: 32, 16, or else 0. */
  private int group(Input input) {
    if (!decodesInRegisters(input) || reduced.length() != 1 || bits(input) > 8) {
      return 0;
    }
    int group = 32;
    for (Side side : sides(input)) {
      if (side.variesAlong(reduced)) {
        int block = side.buffer().axes().endsWith(reduced) ? side.block() : 1;
        group = Math.min(group, Integer.lowestOneBit(block));
      }
    }
    return group < 16 ? 0 : group;
  }

  private boolean canStream(Input input, Input partner) {
    // A fixed axis that is short may be the runtime's choice of m, and the rest then become
    // batches.
    String rows = freeAxes(partner, input);
    boolean canBeFew =
        rows.isEmpty() || rows.chars().anyMatch(axis -> fixed((char) axis) <= RowJob.FEW_ROWS);
    return !freeAxes(input, partner).isEmpty() && (canBeFew || product.metric() != null);
  }

  private boolean canLieAcross(Input input, Input partner) {
    Buffer buffer = input.buffer();
    if (paired
        || wide
        || product.isCosine()
        || (integers && product.metric() != null)
        || isDecoded(input)
        || buffer.carrier() == Carrier.PACKED) {
      return false;
    }
    char last = buffer.axes().charAt(buffer.axes().length() - 1);
    return buffer.carrier() == Carrier.TENSOR
        || !buffer.strides().isEmpty()
        || freeAxes(input, partner).indexOf(last) >= 0;
  }

  /** The fixed extent of an axis, or 0. */
  private long fixed(char axis) {
    return product.extents().fixed().getOrDefault(axis, 0L);
  }

  private Source source(Input input, List<Memory> memories) {
    return isDecoded(input) ? Source.FLOAT_RUN : stored(input, memories);
  }

  private static Source stored(Input input, List<Memory> memories) {
    return new Source(input.buffer().dtype(), memories, input.zeroPoint() != null);
  }

  private Sum sum(Source x, Source w, boolean scalesRows) {
    long depth = reduced.length() == 1 ? fixed(reduced.charAt(0)) : 0;
    return new Sum(
        x,
        w,
        scalesRows,
        integers,
        product.metric(),
        sequential,
        depth <= RowJob.MAX_COUNT ? (int) depth : 0);
  }

  private LoopPlan.Epilogue epilogue() {
    Side bias = output.bias();
    return new LoopPlan.Epilogue(
        product.isCosine() ? DType.F32 : product.accumulator(),
        product.result(),
        scalesSum(product.a()),
        scalesSum(product.b()),
        bias == null ? null : bias.buffer().dtype().accumulator(),
        output.accumulate(),
        output.min(),
        output.max(),
        !output.scales().isEmpty(),
        output.zeroPoint() != null,
        output.overflow() == Overflow.WRAP);
  }

  private boolean scalesSum(Input input) {
    return !input.scales().isEmpty() && !product.scalesBeforeSum(input);
  }

  private @Nullable LoopPlan dot() {
    boolean plain =
        output.buffer().carrier() == Carrier.RETURN
            && output.buffer().dtype() == product.result()
            && (integers || output.overflow() != Overflow.SATURATE)
            && reduced.length() == 1
            && fixed(reduced.charAt(0)) <= RowJob.MAX_COUNT
            && isVector(product.a())
            && isVector(product.b());
    return plain
        ? new LoopPlan.Dot(
            sum(asDeclared(product.a()), asDeclared(product.b()), /* scalesRows= */ false))
        : null;
  }

  private boolean isVector(Input input) {
    Buffer buffer = input.buffer();
    return buffer.axes().equals(reduced)
        && buffer.carrier() != Carrier.PACKED
        && buffer.strides().isEmpty()
        && input.zeroPoint() == null
        && !isDecoded(input);
  }

  private Source asDeclared(Input input) {
    Buffer buffer = input.buffer();
    return source(
        input,
        buffer.carrier() == Carrier.SEGMENT ? List.of(Memory.SEGMENT) : Operands.memories(buffer));
  }
}
