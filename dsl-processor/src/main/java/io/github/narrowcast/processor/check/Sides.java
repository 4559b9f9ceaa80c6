package io.github.narrowcast.processor.check;

import io.github.narrowcast.DType;
import io.github.narrowcast.Storage;
import io.github.narrowcast.dsl.Bias;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.dsl.ZeroPoint;
import io.github.narrowcast.processor.check.Operand.SideOperand;
import io.github.narrowcast.processor.model.Side;
import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Words;
import io.github.narrowcast.processor.spec.JavaType;
import io.github.narrowcast.processor.spec.Operation;
import io.github.narrowcast.processor.spec.Parameter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks one zero point, scale or bias by itself. A faulty zero point or scale is kept, with a
 * plausible type and unknown axes, because its presence alone decides other rules.
 */
final class Sides {
  /** The attributes that the three annotations have between them. */
  private record Declared(String axes, int block, boolean divide, boolean computed) {
    static Declared of(Parameter side) {
      return switch (side.role()) {
        case Scale s -> new Declared(s.axes(), s.block(), s.divide(), s.computed());
        case ZeroPoint z -> new Declared(z.axes(), z.block(), false, z.computed());
        default -> new Declared(side.role(Bias.class).axes(), 0, false, false);
      };
    }
  }

  private final Operation operation;
  private final Report report;
  private final Storages storages;
  private final Windows windows;

  Sides(Signature signature, Report report) {
    this.operation = signature.method().operation();
    this.report = report;
    this.storages = new Storages(report);
    this.windows = new Windows(signature, report);
  }

  /** Returns null for a side that is better left out of further rules. */
  @Nullable SideOperand check(
      Parameter side, Parameter owner, @Nullable Storage ownerStorage, String ownerAxes) {
    Declared declared = Declared.of(side);
    String axes = axes(side, declared, owner, ownerAxes);
    boolean computed = declared.computed() && operation == Operation.QUANTIZE;
    if (declared.computed() && !computed) {
      misplace(side, "computed", true, side.name() + ", outside a @Quantize method");
    }
    Storage storage = storage(side, ownerStorage);
    if (storage == null && side.is(Bias.class)) {
      return null;
    }
    return new SideOperand(
        side,
        new Side(
            windows.buffer(side, storage == null ? DType.F32 : storage, axes),
            Math.max(declared.block(), 1),
            declared.divide(),
            computed));
  }

  private String axes(Parameter side, Declared declared, Parameter owner, String ownerAxes) {
    int before = report.count();
    String axes = Axes.parse(declared.axes(), side.at("axes"), report);
    String subject = "axes = " + Words.quote(declared.axes());
    boolean primitive = side.type() instanceof JavaType.Primitive;
    if (primitive && !axes.isEmpty() && Axes.isKnown(axes)) {
      misplace(side, "axes", Words.quote(axes), "the primitive " + side.name() + ", one value");
    } else if (!Axes.checkWithin(axes, subject, owner.name(), ownerAxes, side.at("axes"), report)) {
      axes = Axes.UNKNOWN;
    }
    int block = declared.block();
    if (block < 0) {
      report.add(side.at("block"), Message.BLOCK_LENGTH, block, side.name());
    } else if (block > 1 && owner.is(Out.class) && operation.isProduct()) {
      misplace(side, "block", block, side.name() + ", which belongs to the output of a product");
    } else if (block > 1 && axes.isEmpty()) {
      report.add(side.at("block"), Message.BLOCK_WITHOUT_AXES, block, side.name());
    }
    if (report.count() > before) {
      return Axes.UNKNOWN;
    }
    boolean alongLastAxis = side.is(Bias.class) && !primitive && axes.isEmpty();
    return alongLastAxis && !ownerAxes.isEmpty() ? String.valueOf(Axes.last(ownerAxes)) : axes;
  }

  private @Nullable Storage storage(Parameter side, @Nullable Storage ownerStorage) {
    return switch (side.role()) {
      case Scale scale -> typed(side, scale.dtype(), TypeRules.SCALES, "a scale", "a float, ");
      case Bias bias -> typed(side, bias.dtype(), TypeRules.BIASES, "a bias", "an int, a float, ");
      default -> {
        if (ownerStorage == null || !TypeRules.takesZeroPoint(ownerStorage)) {
          yield null;
        }
        yield side.type().is(int.class)
            ? ownerStorage
            : storages.carried(side, ownerStorage, "an int, " + Storages.CARRIERS);
      }
    };
  }

  /** The storage of a scale or bias, which may name its own. */
  private @Nullable Storage typed(
      Parameter side, DType[] dtypes, List<DType> allowed, String place, String primitives) {
    DType declared = storages.single(side, "dtype", dtypes);
    if (dtypes.length > 1 || (declared != null && !isAllowed(side, declared, allowed, place))) {
      return null;
    }
    JavaType type = side.type();
    boolean integers = type.is(int.class) || type.equals(new JavaType.Array(int.class));
    DType usual = integers && allowed.contains(DType.I32) ? DType.I32 : DType.F32;
    if (type.is(usual.carrier())) {
      return storages.agreed(side, declared, usual);
    }
    Storage storage =
        storages.carried(
            side,
            declared == null && type.isRaw() ? usual : declared,
            primitives + Storages.CARRIERS);
    return storage != null && isAllowed(side, storage, allowed, place) ? storage : null;
  }

  private boolean isAllowed(Parameter side, Storage storage, List<DType> allowed, String place) {
    return storages.isStorable(side, storage) && storages.isAmong(side, storage, allowed, place);
  }

  private void misplace(Parameter side, String attribute, Object value, String place) {
    report.add(side.at(attribute), Message.MISPLACED_ATTRIBUTE, attribute + " = " + value, place);
  }
}
