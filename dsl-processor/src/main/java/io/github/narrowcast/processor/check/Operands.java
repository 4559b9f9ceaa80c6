package io.github.narrowcast.processor.check;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Storage;
import io.github.narrowcast.dsl.Rows;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.processor.check.Operand.SideOperand;
import io.github.narrowcast.processor.model.Buffer;
import io.github.narrowcast.processor.model.Carrier;
import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Words;
import io.github.narrowcast.processor.spec.JavaType;
import io.github.narrowcast.processor.spec.Parameter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Assembles the operands of a method, each with its sides, and checks that those go together. An
 * operand is null if a mistake has left its type in doubt.
 */
final class Operands {
  private final Signature signature;
  private final Report report;
  private final Storages storages;
  private final Sides sides;
  private boolean listsRows;

  Operands(Signature signature, Report report) {
    this.signature = signature;
    this.report = report;
    this.storages = new Storages(report);
    this.sides = new Sides(signature, report);
  }

  @Nullable Operand plain(Parameter parameter, String axes) {
    if (parameter.isResult() && !axes.isEmpty() && Axes.isKnown(axes)) {
      report.add(parameter.site(), Message.RETURNS_MANY, parameter.name());
      return null;
    }
    return assemble(parameter, storages.ofOperand(parameter), axes, null);
  }

  /** A packed input, which takes the storage and sides of its pack method's input. */
  @Nullable Operand packed(Parameter parameter, String axes, @Nullable Operand source) {
    Storage storage = storages.ofPacked(parameter, source == null ? null : source.storage());
    return assemble(parameter, storage, axes, source);
  }

  private @Nullable Operand assemble(
      Parameter parameter, @Nullable Storage storage, String axes, @Nullable Operand source) {
    List<SideOperand> all = new ArrayList<>();
    if (source != null) {
      source.sides().forEach(side -> all.add(side.in(Carrier.PACKED, side.axes())));
    }
    for (Parameter attached : signature.attached(parameter)) {
      SideOperand side =
          Signature.isSide(attached) ? sides.check(attached, parameter, storage, axes) : null;
      if (side != null && fitsWith(all, side, parameter)) {
        all.add(alignedWith(all, side));
      }
    }
    // Even without a storage, the offset and strides have mistakes of their own to find.
    Buffer buffer =
        new Windows(signature, report)
            .buffer(parameter, storage == null ? DType.F32 : storage, axes);
    Operand operand = new Operand(parameter, buffer, List.copyOf(all), rows(parameter), source);
    return storage != null && allowsZeroPoint(operand) ? operand : null;
  }

  /** Whether there is room for one more side. */
  private boolean fitsWith(List<SideOperand> earlier, SideOperand side, Parameter owner) {
    Parameter parameter = side.parameter();
    List<SideOperand> alike =
        earlier.stream().filter(s -> s.parameter().is(parameter.role().annotationType())).toList();
    boolean scale = parameter.is(Scale.class);
    if (alike.size() == (scale ? 2 : 1)) {
      String what = scale ? "two scales" : "a @" + parameter.roleName();
      report.add(parameter.site(), Message.DUPLICATE, owner.name(), what, side.name());
      return false;
    }
    if (!alike.isEmpty() && varies(alike.getFirst()) && varies(side)) {
      String first = alike.getFirst().name();
      report.add(parameter.at("axes"), Message.SECOND_SCALE, owner.name(), first, side.name());
      return false;
    }
    return true;
  }

  /** The side, or one with unknown axes if its blocks are not those of the earlier sides. */
  private SideOperand alignedWith(List<SideOperand> earlier, SideOperand side) {
    for (SideOperand other : earlier) {
      if (side.isBlocked() && other.isBlocked() && !side.isBlockedLike(other)) {
        report.add(
            side.parameter().at("block"),
            Message.BLOCK_MISMATCH,
            side.name(),
            side.side().block(),
            Axes.last(side.axes()),
            other.name(),
            other.side().block(),
            Axes.last(other.axes()));
        return side.in(side.side().buffer().carrier(), Axes.UNKNOWN);
      }
    }
    return side;
  }

  private static boolean varies(SideOperand side) {
    return !side.axes().isEmpty() && Axes.isKnown(side.axes());
  }

  private boolean allowsZeroPoint(Operand operand) {
    SideOperand zeroPoint = operand.zeroPoint();
    if (zeroPoint == null || TypeRules.takesZeroPoint(operand.storage())) {
      return true;
    }
    report.add(
        zeroPoint.parameter().at("value"),
        Message.ZERO_POINT_OWNER,
        operand.name(),
        operand.storage(),
        zeroPoint.name());
    return false;
  }

  private @Nullable Parameter rows(Parameter owner) {
    Parameter found = null;
    for (Parameter rows : signature.attached(owner, Rows.class)) {
      if (!rows.type().equals(new JavaType.Array(int.class))) {
        storages.reportType(rows, "int[]");
      }
      if (owner.type() instanceof JavaType.Packed) {
        String place = "the packed input " + owner.name();
        report.add(rows.at("value"), Message.MISPLACED_ATTRIBUTE, "@Rows " + rows.name(), place);
      } else if (listsRows) {
        String method = signature.method().name();
        report.add(rows.site(), Message.DUPLICATE, method, "a list of rows", rows.name());
      } else {
        listsRows = true;
        found = rows;
      }
    }
    return found;
  }

  /**
   * The rules of an operand in a block format, whose last axis holds its blocks.
   *
   * @param inner the axes that its scales may not vary along
   */
  void checkFormat(Operand operand, String inner, FixedExtents fixed) {
    String axes = operand.buffer().axes();
    if (!(operand.storage() instanceof Format format) || !Axes.isNamed(axes)) {
      return;
    }
    if (axes.isEmpty() || inner.indexOf(Axes.last(axes)) < 0) {
      report.add(operand.parameter().site(), Message.FORMAT_AXIS, operand.name(), format);
      return;
    }
    long extent = fixed.values().getOrDefault(Axes.last(axes), 0L);
    if (extent % format.blockLength() != 0) {
      report.add(
          signature.method().at("extents"),
          Message.FORMAT_EXTENT,
          Axes.last(axes),
          extent,
          operand.name(),
          format,
          format.blockLength());
    }
    for (SideOperand scale : operand.scales()) {
      if (scale.isBlocked() || scale.side().variesAlong(inner)) {
        report.add(
            scale.parameter().at("axes"),
            Message.FORMAT_SCALE,
            operand.name(),
            format,
            scale.name(),
            Words.axes(inner));
      }
    }
  }
}
