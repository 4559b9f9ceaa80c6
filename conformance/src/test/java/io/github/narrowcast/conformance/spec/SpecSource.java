package io.github.narrowcast.conformance.spec;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Order;
import io.github.narrowcast.conformance.spec.Input.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Writes a spec as a user would. */
final class SpecSource {

  private final Spec spec;
  private final String index;

  SpecSource(Spec spec) {
    this.spec = spec;
    this.index = spec.extents().wide() ? "long " : "int ";
  }

  String file(String name) {
    return """
    import static io.github.narrowcast.DType.*;

    import io.github.narrowcast.*;
    import io.github.narrowcast.dsl.*;
    import io.github.narrowcast.scalar.*;
    import java.lang.foreign.MemorySegment;

    @Kernels
    public interface %s {
    %s}
    """
        .formatted(name, members());
  }

  /** The body of the interface. */
  String members() {
    StringBuilder members = new StringBuilder();
    List<String> parameters = new ArrayList<>();
    for (Input input : spec.inputs()) {
      if (input.use().isPacked()) {
        members.append(packMethod(input));
        parameters.add("@In Packed<Weights> " + input.slot().name());
      } else {
        parameters.addAll(input(input));
      }
      if (input.use() != Use.PACKED) {
        parameters.addAll(sides(input));
      }
      if (input.use() == Use.LISTED_ROWS) {
        parameters.add(about("Rows", input.slot()) + " int[] " + input.rowsName());
      }
    }
    Output output = spec.output();
    String result = "void";
    if (output.slot().carrier() == Carrier.RETURN) {
      result = out(output) + " " + output.slot().storage().carrier();
    } else {
      parameters.addAll(declare(out(output), output.slot()));
    }
    parameters.addAll(sides(output));
    parameters.addAll(side("Bias", output.slot(), output.bias()));
    parameters.addAll(extents(spec.extents().passed()));
    return members + method(kernelAnnotation(), result, Spec.METHOD, parameters);
  }

  private String packMethod(Input input) {
    List<String> parameters = input(input);
    if (input.use() == Use.PACKED) {
      parameters.addAll(sides(input));
    }
    if (input.slot().carrier().isRaw()) {
      parameters.addAll(extents(input.slot().axes()));
    }
    String annotation = new Annotation("Pack").text("value", Spec.METHOD).toString();
    return "  interface Weights {}\n\n"
        + method(annotation, "Packed<Weights>", Kernel.PACK_METHOD, parameters)
        + "\n";
  }

  private static String method(String annotation, String result, String name, List<String> list) {
    return "  %s\n  %s %s(\n      %s);\n"
        .formatted(annotation, result, name, String.join(",\n      ", list));
  }

  private String kernelAnnotation() {
    Annotation annotation =
        switch (spec) {
          case Product product ->
              new Annotation(product.metric() == null ? "Contract" : "Distance")
                  .text("value", subscripts(product))
                  .when(product.metric() != null, "metric", "Metric." + product.metric())
                  .when(product.wrapSum(), "wrapSum", true)
                  .when(product.order() != Order.ANY, "order", "Order." + product.order());
          case Conversion c ->
              new Annotation(c.quantizes() ? "Quantize" : c.dequantizes() ? "Dequantize" : "Cast")
                  .text("value", c.namesAxes() ? c.axes() : "");
        };
    String fixed =
        spec.extents().fixed().entrySet().stream()
            .map(extent -> extent.getKey() + "=" + extent.getValue())
            .collect(Collectors.joining(", "));
    return annotation.text("extents", fixed).toString();
  }

  private static String subscripts(Product product) {
    return "%s,%s->%s"
        .formatted(
            product.a().slot().axes(), product.b().slot().axes(), product.output().slot().axes());
  }

  private List<String> input(Input input) {
    Annotation in =
        stored("In", input.slot())
            .when(input.as() != null, "as", input.as())
            .when(input.quantized(), "quantize", "Format.Q8_0");
    return declare(in, input.slot());
  }

  private static Annotation out(Output output) {
    Output.Clamp clamp = output.clamp();
    return stored("Out", output.slot())
        .when(output.overflow() != null, "overflow", "Overflow." + output.overflow())
        .when(output.accumulate(), "accumulate", true)
        .when(clamp.relu(), "relu", true)
        .when(Double.isFinite(clamp.min()), "min", clamp.min())
        .when(Double.isFinite(clamp.max()), "max", clamp.max());
  }

  private static Annotation stored(String name, Slot slot) {
    boolean typed = slot.carrier() == Carrier.TENSOR;
    return new Annotation(name)
        .when(!typed && slot.storage() instanceof DType, "value", slot.storage())
        .when(!typed && slot.storage() instanceof Format, "format", "Format." + slot.storage());
  }

  private List<String> sides(Operand operand) {
    List<String> parameters = side("ZeroPoint", operand.slot(), operand.zero());
    operand.scales().forEach(scale -> parameters.addAll(side("Scale", operand.slot(), scale)));
    return parameters;
  }

  private List<String> side(String kind, Slot owner, Side side) {
    if (side == null) {
      return new ArrayList<>();
    }
    Slot slot = side.slot();
    boolean typed =
        kind.equals("ZeroPoint") || !slot.carrier().isRaw() || slot.dtype() == DType.F32;
    Annotation annotation =
        about(kind, owner)
            .text("axes", slot.axes())
            .when(side.block() > 1, "block", side.block())
            .when(!typed, "dtype", slot.dtype())
            .when(side.divide(), "divide", true)
            .when(side.computed(), "computed", true);
    return declare(annotation, slot);
  }

  private List<String> declare(Annotation annotation, Slot slot) {
    String type =
        switch (slot.carrier()) {
          case ARRAY -> slot.storage().carrier() + "[]";
          case SEGMENT -> "MemorySegment";
          case TENSOR -> "Tensor<" + slot.storage().typeName() + ">";
          case PRIMITIVE, RETURN -> slot.dtype().isInteger() ? "int" : "float";
        };
    List<String> parameters = new ArrayList<>();
    parameters.add(annotation + " " + type + " " + slot.name());
    if (slot.offset()) {
      parameters.add(about("Offset", slot) + " " + index + slot.offsetName());
    }
    for (int i = 0; i < slot.strided().length(); i++) {
      char axis = slot.strided().charAt(i);
      Annotation stride = about("Stride", slot).text("axis", String.valueOf(axis));
      parameters.add(stride + " " + index + slot.strideName(axis));
    }
    return parameters;
  }

  private List<String> extents(String axes) {
    return axes.chars().mapToObj(axis -> index + (char) axis).toList();
  }

  private static Annotation about(String name, Slot owner) {
    return new Annotation(name).text("value", owner.name());
  }

  /** An annotation that leaves out the attributes that are at their defaults. */
  private static final class Annotation {
    private final String name;
    private final List<String> attributes = new ArrayList<>();

    Annotation(String name) {
      this.name = name;
    }

    Annotation when(boolean present, String attribute, Object value) {
      if (present) {
        attributes.add(attribute + " = " + value);
      }
      return this;
    }

    Annotation text(String attribute, String value) {
      return when(!value.isEmpty(), attribute, '"' + value + '"');
    }

    @Override
    public String toString() {
      return "@" + name + (attributes.isEmpty() ? "" : "(" + String.join(", ", attributes) + ")");
    }
  }
}
