package io.github.narrowcast.processor.plan;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.processor.model.Buffer;
import io.github.narrowcast.processor.model.Carrier;
import io.github.narrowcast.processor.model.Conversion;
import io.github.narrowcast.processor.model.Input;
import io.github.narrowcast.processor.model.Kernel;
import io.github.narrowcast.processor.model.Output;
import io.github.narrowcast.processor.model.Packing;
import io.github.narrowcast.processor.model.Product;
import io.github.narrowcast.processor.model.Side;
import io.github.narrowcast.processor.plan.LoopPlan.Convert;
import io.github.narrowcast.processor.plan.LoopPlan.Source;
import io.github.narrowcast.spi.Rescale;
import io.github.narrowcast.spi.Role;
import io.github.narrowcast.spi.Trait;
import java.util.List;

/** Chooses the loops of a kernel. */
public final class Planner {
  private Planner() {}

  /** The plan of a kernel; for a pack method, that of the kernel it serves. */
  public static KernelPlan plan(Kernel kernel) {
    return switch (kernel) {
      case Product product -> new ProductPlanner(product).plan();
      case Packing packing -> plan(packing.target());
      case Conversion conversion -> conversion(conversion.input(), conversion.output());
    };
  }

  /** Whether a conversion has no scale and no block format. */
  public static boolean isCast(Input input, Output output) {
    return input.scales().isEmpty()
        && output.scales().isEmpty()
        && !(input.buffer().storage() instanceof Format)
        && !(output.buffer().storage() instanceof Format);
  }

  private static KernelPlan conversion(Input input, Output output) {
    Operands operands = new Operands();
    Source from = Operands.stored(input.buffer());
    if (!isCast(input, output)) {
      Convert reader = Operands.convert(from, Source.FLOAT_RUN, null);
      operands.input(Role.A, input, List.of(Trait.SCALED_FIRST), reader, List.of());
      operands.output(output, DType.F32, rescale(input, output));
      return new KernelPlan(operands.plans(), null);
    }
    Convert cast = Operands.cast(from, Operands.stored(output.buffer()), output.overflow());
    operands.input(Role.A, input, List.of(), cast, List.of());
    operands.output(output, null, List.of());
    boolean direct =
        isPlainArray(input.buffer()) && isPlainArray(output.buffer()) && !cast.refusesNaN();
    return new KernelPlan(operands.plans(), direct ? cast : null);
  }

  /** The loop for whole runs under one scale, if the operands can have such runs. */
  private static List<LoopPlan> rescale(Input input, Output output) {
    boolean quantizes = !output.scales().isEmpty();
    List<Side> scales = quantizes ? output.scales() : input.scales();
    if (input.buffer().storage() instanceof Format
        || output.buffer().storage() instanceof Format
        || (quantizes && !input.scales().isEmpty())
        || hasDearBlocks(scales.getFirst(), input.buffer(), output.buffer())) {
      return List.of();
    }
    Convert convert =
        new Convert(
            Operands.stored(input.buffer()),
            Operands.stored(output.buffer()),
            Operands.overflow(output));
    Side zero = quantizes ? output.zeroPoint() : input.zeroPoint();
    return List.of(new LoopPlan.Rescale(convert, quantizes, zero != null));
  }

  /** A loop over nibbles ends with a scalar tail, which even long blocks would pay for. */
  private static boolean hasDearBlocks(Side scale, Buffer from, Buffer to) {
    boolean nibbles = from.dtype().bits() == 4 || to.dtype().bits() == 4;
    return scale.block() > 1 && (nibbles || scale.block() % Rescale.BLOCK != 0);
  }

  private static boolean isPlainArray(Buffer buffer) {
    return buffer.carrier() == Carrier.ARRAY && buffer.strides().isEmpty();
  }
}
