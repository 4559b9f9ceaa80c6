package io.github.narrowcast.processor.plan;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Overflow;
import io.github.narrowcast.processor.model.Buffer;
import io.github.narrowcast.processor.model.Carrier;
import io.github.narrowcast.processor.model.Input;
import io.github.narrowcast.processor.model.Output;
import io.github.narrowcast.processor.model.Side;
import io.github.narrowcast.processor.plan.LoopPlan.Convert;
import io.github.narrowcast.processor.plan.LoopPlan.Memory;
import io.github.narrowcast.processor.plan.LoopPlan.Source;
import io.github.narrowcast.spi.Role;
import io.github.narrowcast.spi.Trait;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects the operands of one kernel, with the loops that move them to and from runs. */
final class Operands {
  private static final List<Role> A = List.of(Role.A, Role.A_ZERO, Role.A_SCALE, Role.A_FACTOR);
  private static final List<Role> B = List.of(Role.B, Role.B_ZERO, Role.B_SCALE, Role.B_FACTOR);
  private static final List<Role> Y = List.of(Role.Y, Role.Y_ZERO, Role.Y_SCALE, Role.Y_FACTOR);

  private final List<OperandPlan> plans = new ArrayList<>();

  List<OperandPlan> plans() {
    return List.copyOf(plans);
  }

  /** An array is always among them: the runtime copies to one what a loop cannot reach. */
  static List<Memory> memories(Buffer buffer) {
    boolean segments = buffer.carrier() == Carrier.SEGMENT || buffer.carrier() == Carrier.TENSOR;
    return segments ? List.of(Memory.ARRAY, Memory.SEGMENT) : List.of(Memory.ARRAY);
  }

  static Source stored(Buffer buffer) {
    return new Source(buffer.dtype(), memories(buffer), false);
  }

  static Source inArray(DType dtype) {
    return new Source(dtype, List.of(Memory.ARRAY), false);
  }

  /** Plans a conversion; none where it would copy floats, which the runtime does itself. */
  static @Nullable Convert convert(Source from, Source to, @Nullable Overflow overflow) {
    boolean copiesFloats = from.dtype() == DType.F32 && to.dtype() == DType.F32;
    return copiesFloats && overflow != Overflow.SATURATE ? null : cast(from, to, overflow);
  }

  static Convert cast(Source from, Source to, @Nullable Overflow overflow) {
    boolean halves =
        overflow != Overflow.SATURATE
            && (from.dtype() == DType.F16
                ? to.dtype() == DType.F32
                : from.dtype() == DType.F32 && to.dtype() == DType.F16);
    // The JIT vectorizes the JDK's own f16 conversions, but only over arrays.
    return halves
        ? new Convert(inArray(from.dtype()), inArray(to.dtype()), null)
        : new Convert(from, to, overflow);
  }

  void input(
      Role role, Input input, List<Trait> traits, @Nullable Convert reader, List<LoopPlan> loops) {
    Buffer buffer = input.buffer();
    List<Trait> all = new ArrayList<>(traits);
    List<LoopPlan> allLoops = new ArrayList<>(loops);
    if (buffer.carrier() == Carrier.PACKED) {
      all.add(Trait.PACKED);
    }
    if (buffer.storage() instanceof Format format) {
      allLoops.addFirst(new LoopPlan.Unpack(format, memories(buffer)));
    }
    plans.add(new OperandPlan(role, buffer, buffer.storage(), all, 1, reader, null, allLoops));
    sides(role == Role.A ? A : B, input.zeroPoint(), input.scales());
  }

  /** An output with a scale saturates unless it says otherwise. */
  static @Nullable Overflow overflow(Output output) {
    return output.overflow() == null && !output.scales().isEmpty()
        ? Overflow.SATURATE
        : output.overflow();
  }

  /** Adds an output that is written from a run of {@code result}. */
  void output(Output output, @Nullable DType result, List<LoopPlan> loops) {
    Buffer buffer = output.buffer();
    Source run = result == DType.I32 ? Source.INT_RUN : Source.FLOAT_RUN;

    plans.add(
        new OperandPlan(
            Role.Y,
            buffer,
            buffer.storage(),
            output.accumulate() ? List.of(Trait.ACCUMULATES) : List.of(),
            1,
            output.accumulate() ? convert(stored(buffer), run, null) : null,
            result == null || buffer.storage() instanceof Format
                ? null
                : convert(run, stored(buffer), overflow(output)),
            loops));
    sides(Y, output.zeroPoint(), output.scales());
    if (output.bias() != null) {
      side(Role.BIAS, output.bias());
    }
  }

  private void sides(List<Role> roles, @Nullable Side zero, List<Side> scales) {
    if (zero != null) {
      side(roles.get(1), zero);
    }
    for (int i = 0; i < scales.size(); i++) {
      side(roles.get(2 + i), scales.get(i));
    }
  }

  private void side(Role role, Side side) {
    Buffer buffer = side.buffer();
    DType dtype = buffer.dtype();
    boolean ints = role == Role.BIAS && dtype == DType.I32;
    List<Trait> traits = new ArrayList<>();
    addIf(traits, Trait.DIVIDES, side.divide());
    addIf(traits, Trait.COMPUTED, side.computed());
    addIf(traits, Trait.PACKED, buffer.carrier() == Carrier.PACKED);
    addIf(traits, Trait.INT_RUNS, ints);
    Source run = ints ? Source.INT_RUN : Source.FLOAT_RUN;
    boolean saturates = dtype != DType.E8M0 && dtype != DType.F32;
    plans.add(
        new OperandPlan(
            role,
            buffer,
            dtype,
            traits,
            side.block(),
            buffer.axes().isEmpty() ? null : convert(inArray(dtype), run, null),
            side.computed()
                ? convert(run, inArray(dtype), saturates ? Overflow.SATURATE : null)
                : null,
            List.of()));
  }

  static void addIf(List<Trait> traits, Trait trait, boolean condition) {
    if (condition) {
      traits.add(trait);
    }
  }
}
