package io.github.narrowcast.processor.check;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Storage;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.processor.model.Carrier;
import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Site;
import io.github.narrowcast.processor.report.Words;
import io.github.narrowcast.processor.spec.JavaType;
import io.github.narrowcast.processor.spec.Parameter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Works out what a parameter holds, from its annotation and its Java type. A null result means that
 * a mistake was reported.
 */
final class Storages {
  static final String CARRIERS = "a primitive array, a MemorySegment or a Tensor";

  private final Report report;

  Storages(Report report) {
    this.report = report;
  }

  static Carrier carrier(Parameter parameter) {
    return switch (parameter.type()) {
      case JavaType.Array _ -> Carrier.ARRAY;
      case JavaType.Segment _ -> Carrier.SEGMENT;
      case JavaType.Tensor _ -> Carrier.TENSOR;
      case JavaType.Packed _ -> Carrier.PACKED;
      case JavaType.Primitive _, JavaType.Other _ ->
          parameter.isResult() ? Carrier.RETURN : Carrier.PRIMITIVE;
    };
  }

  /** The place where an operand's or a side's storage is written, or else the parameter. */
  static Site site(Parameter parameter) {
    if (!parameter.type().isRaw() && !parameter.isResult()) {
      return parameter.site();
    }
    return switch (parameter.role()) {
      case In in -> parameter.at(in.format().length > 0 ? "format" : "value");
      case Out out -> parameter.at(out.format().length > 0 ? "format" : "value");
      default -> parameter.at("dtype");
    };
  }

  /** The value of an optional attribute, which is an array; the first if there are too many. */
  <T> @Nullable T single(Parameter parameter, String attribute, T[] values) {
    if (values.length > 1) {
      report.add(
          parameter.at(attribute),
          Message.TOO_MANY_VALUES,
          attribute,
          parameter.name(),
          Words.and(List.of(values)));
    }
    return values.length == 0 ? null : values[0];
  }

  /** The storage of an input or output that is not packed. */
  @Nullable Storage ofOperand(Parameter operand) {
    int before = report.count();
    Storage declared = declared(operand);
    if (report.count() > before) {
      return null;
    }
    if (declared == null && (operand.type().isRaw() || operand.isResult())) {
      report.add(
          operand.site(),
          Message.MISSING_DTYPE,
          operand.type(),
          operand.name(),
          operand.roleName(),
          example(operand.type()));
      return null;
    }
    return declared != null && operand.isResult()
        ? returned(operand, declared)
        : carried(operand, declared, CARRIERS);
  }

  /** The storage of a packed input, which is that of its source. */
  @Nullable Storage ofPacked(Parameter operand, @Nullable Storage source) {
    int before = report.count();
    Storage declared = declared(operand);
    return source != null && report.count() == before ? agreed(operand, declared, source) : null;
  }

  /**
   * The storage of an array, segment or tensor.
   *
   * @param declared what it should hold; null only if the type is to tell
   * @param choices the types that the parameter may have, in words
   */
  @Nullable Storage carried(Parameter parameter, @Nullable Storage declared, String choices) {
    if (declared != null && !isStorable(parameter, declared)) {
      return null;
    }
    return switch (parameter.type()) {
      case JavaType.Tensor(Storage element) -> {
        if (element == null) {
          report.add(parameter.site(), Message.TENSOR_ARGUMENT, parameter.name());
          yield null;
        }
        yield isStorable(parameter, element) ? agreed(parameter, declared, element) : null;
      }
      case JavaType.Array(Class<?> component)
          when declared != null && !declared.carrier().equals(component) -> {
        report.add(
            parameter.site(),
            Message.WRONG_CARRIER,
            parameter.name(),
            declared,
            parameter.type(),
            declared.carrier(),
            declared.typeName());
        yield null;
      }
      case JavaType.Array _, JavaType.Segment _ -> declared;
      default -> {
        reportType(parameter, choices);
        yield null;
      }
    };
  }

  void reportType(Parameter parameter, String choices) {
    report.add(
        parameter.site(),
        Message.PARAMETER_TYPE,
        parameter.roleName(),
        parameter.name(),
        parameter.type(),
        choices);
  }

  /** Whether the storage is among those that a place, given in words, allows. */
  boolean isAmong(
      Parameter parameter, Storage storage, List<? extends Storage> allowed, String place) {
    if (!allowed.contains(storage)) {
      report.add(
          site(parameter),
          Message.UNSUPPORTED_DTYPE,
          parameter.name(),
          storage,
          place,
          Words.or(allowed));
    }
    return allowed.contains(storage);
  }

  boolean isStorable(Parameter parameter, Storage storage) {
    if (storage instanceof DType dtype && !dtype.isStorable()) {
      DType stored = dtype == DType.I5 ? DType.I4 : DType.I8;
      report.add(site(parameter), Message.NOT_STORABLE, parameter.name(), dtype, stored);
      return false;
    }
    return true;
  }

  /** Both sources of a storage must say the same. */
  @Nullable Storage agreed(Parameter parameter, @Nullable Storage declared, Storage actual) {
    if (declared != null && !declared.equals(actual)) {
      report.add(parameter.site(), Message.DTYPE_CONFLICT, parameter.name(), declared, actual);
      return null;
    }
    return actual;
  }

  private @Nullable Storage declared(Parameter operand) {
    boolean input = operand.is(In.class);
    DType[] dtypes = input ? operand.role(In.class).value() : operand.role(Out.class).value();
    Format[] formats = input ? operand.role(In.class).format() : operand.role(Out.class).format();
    DType dtype = single(operand, "value", dtypes);
    Format format = single(operand, "format", formats);
    if (dtype != null && !isStorable(operand, dtype)) {
      return null;
    }
    return format == null ? dtype : agreed(operand, dtype, format);
  }

  private @Nullable Storage returned(Parameter result, Storage declared) {
    boolean widens = declared instanceof DType dtype && dtype.isInteger();
    if (result.type().is(declared.carrier()) || (widens && result.type().is(int.class))) {
      return declared;
    }
    String orInt = widens && declared != DType.I32 ? " or int" : "";
    report.add(
        result.site(),
        Message.RETURNS_WRONG_TYPE,
        result.name(),
        result.type(),
        declared,
        declared.carrier() + orInt);
    return null;
  }

  /** A likely dtype for a Java type. */
  private static DType example(JavaType type) {
    return List.of(DType.I8, DType.BF16, DType.I32).stream()
        .filter(
            dtype -> type.is(dtype.carrier()) || type.equals(new JavaType.Array(dtype.carrier())))
        .findFirst()
        .orElse(DType.F32);
  }
}
