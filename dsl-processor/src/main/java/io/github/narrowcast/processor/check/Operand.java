package io.github.narrowcast.processor.check;

import io.github.narrowcast.DType;
import io.github.narrowcast.Storage;
import io.github.narrowcast.dsl.Bias;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.dsl.ZeroPoint;
import io.github.narrowcast.processor.model.Buffer;
import io.github.narrowcast.processor.model.Carrier;
import io.github.narrowcast.processor.model.Input;
import io.github.narrowcast.processor.model.Side;
import io.github.narrowcast.processor.spec.Parameter;
import java.lang.annotation.Annotation;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An input or output on its way to the model, which still knows where its parts were written.
 *
 * @param source for a packed input, the input of its pack method
 */
record Operand(
    Parameter parameter,
    Buffer buffer,
    List<SideOperand> sides,
    @Nullable Parameter rows,
    @Nullable Operand source) {

  /** A zero point, scale or bias with its parameter. */
  record SideOperand(Parameter parameter, Side side) {
    String name() {
      return parameter.name();
    }

    String axes() {
      return side.buffer().axes();
    }

    boolean isBlocked() {
      return side.block() > 1 && Axes.isKnown(axes());
    }

    /** This side with its buffer replaced. */
    SideOperand in(Carrier carrier, String axes) {
      Buffer moved = new Buffer(name(), side.buffer().storage(), carrier, axes, null, Map.of());
      return new SideOperand(
          parameter, new Side(moved, side.block(), side.divide(), side.computed()));
    }

    /** Whether both have blocks of one length along one axis. */
    boolean isBlockedLike(SideOperand other) {
      return side.block() == other.side.block() && Axes.last(axes()) == Axes.last(other.axes());
    }
  }

  String name() {
    return parameter.name();
  }

  Storage storage() {
    return buffer.storage();
  }

  DType dtype() {
    return buffer.dtype();
  }

  /** Whether the axes of the operand and of all its sides were understood. */
  boolean hasKnownAxes() {
    return Axes.isKnown(buffer.axes()) && sides.stream().allMatch(s -> Axes.isKnown(s.axes()));
  }

  @Nullable SideOperand zeroPoint() {
    return withRole(ZeroPoint.class).stream().findFirst().orElse(null);
  }

  @Nullable SideOperand bias() {
    return withRole(Bias.class).stream().findFirst().orElse(null);
  }

  /** The scales, with a per-tensor one last. */
  List<SideOperand> scales() {
    return withRole(Scale.class).stream()
        .sorted(Comparator.comparing(scale -> scale.axes().isEmpty()))
        .toList();
  }

  List<Side> scaleSides() {
    return scales().stream().map(SideOperand::side).toList();
  }

  static @Nullable Side sideOf(@Nullable SideOperand operand) {
    return operand == null ? null : operand.side();
  }

  Input toInput(@Nullable DType as, boolean quantized) {
    return new Input(
        buffer,
        as,
        quantized,
        sideOf(zeroPoint()),
        scaleSides(),
        rows == null ? null : rows.name());
  }

  /** The type of the values once any zero point is subtracted. */
  DType unstaged() {
    return toInput(null, false).staged();
  }

  private List<SideOperand> withRole(Class<? extends Annotation> role) {
    return sides.stream().filter(side -> side.parameter().is(role)).toList();
  }
}
