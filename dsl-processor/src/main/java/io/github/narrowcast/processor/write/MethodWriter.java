package io.github.narrowcast.processor.write;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import io.github.narrowcast.DType;
import io.github.narrowcast.processor.model.Buffer;
import io.github.narrowcast.processor.model.Carrier;
import io.github.narrowcast.processor.model.Conversion;
import io.github.narrowcast.processor.model.Input;
import io.github.narrowcast.processor.model.Kernel;
import io.github.narrowcast.processor.model.Packing;
import io.github.narrowcast.processor.model.Product;
import io.github.narrowcast.processor.model.Side;
import io.github.narrowcast.processor.plan.Explanation;
import io.github.narrowcast.processor.plan.KernelPlan;
import io.github.narrowcast.processor.plan.LoopPlan;
import io.github.narrowcast.processor.plan.OperandPlan;
import io.github.narrowcast.spi.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;

/** Writes the method that users call: it binds each argument to its role, and runs the kernel. */
final class MethodWriter {
  private static final ClassName ROLE = Vocabulary.name("Role");

  private final Parameters names;
  private final String call;
  private final CodeBlock.Builder code = CodeBlock.builder();

  private MethodWriter(Parameters names) {
    this.names = names;
    call = names.local("call");
  }

  static MethodSpec write(
      ExecutableElement element,
      Kernel kernel,
      KernelPlan plan,
      ClassName description,
      Nested nested) {
    LoopPlan direct = kernel instanceof Packing ? null : plan.direct();
    Set<String> types = new TreeSet<>(Vocabulary.reserved());
    types.add(description.simpleName());
    if (direct != null) {
      types.add(nested.loop(direct).simpleName());
    }
    Parameters names = new Parameters(element, types);
    TypeName returns = TypeName.get(element.getReturnType());
    MethodSpec.Builder method =
        MethodSpec.methodBuilder(kernel.name())
            .addJavadoc(javadoc(kernel))
            .addAnnotation(Override.class)
            .addModifiers(Modifier.PUBLIC)
            .returns(returns)
            .varargs(element.isVarArgs());
    if (element.getAnnotation(Deprecated.class) != null) {
      method.addAnnotation(Deprecated.class).addJavadoc("\n@deprecated as in the interface\n");
    }
    for (VariableElement parameter : element.getParameters()) {
      method.addParameter(
          TypeName.get(parameter.asType()), names.of(parameter.getSimpleName().toString()));
    }
    if (direct instanceof LoopPlan.Dot dot && kernel instanceof Product product) {
      method.addCode(new Shortcut(names, nested.loop(dot)).dot(product, dot));
    } else if (direct != null && kernel instanceof Conversion conversion) {
      method.addCode(new Shortcut(names, nested.loop(direct)).cast(conversion));
    }
    return method.addCode(new MethodWriter(names).body(kernel, plan, description, returns)).build();
  }

  private static CodeBlock javadoc(Kernel kernel) {
    CodeBlock.Builder text = CodeBlock.builder();
    text.add("Does {@code $L}.\n\n<ul>\n", Explanation.formula(kernel));
    Explanation.facts(kernel).forEach(fact -> text.add("  <li>$L\n", fact));
    return text.add("</ul>\n").build();
  }

  private CodeBlock body(Kernel kernel, KernelPlan plan, ClassName description, TypeName returns) {
    code.beginControlFlow(
        "try ($T $N = $T.KERNEL.open())", Vocabulary.name("Call"), call, description);
    new TreeMap<>(kernel.extents().fixed())
        .forEach((axis, extent) ->
            code.addStatement(
                "$N.extent('$L', $L$L)",
                call,
                axis,
                extent,
                extent > Integer.MAX_VALUE ? "L" : ""));
    new TreeMap<>(kernel.extents().parameters())
        .forEach((axis, parameter) ->
            code.addStatement("$N.extent('$L', $N)", call, axis, names.of(parameter)));
    if (kernel instanceof Packing packing) {
      pack(packing.source(), plan);
      return code.endControlFlow().build();
    }
    // A packed operand brings its side operands along.
    for (OperandPlan operand : plan.operands()) {
      if (operand.buffer().carrier() != Carrier.PACKED
          || operand.role() == Role.A
          || operand.role() == Role.B) {
        bind(operand.role(), operand.buffer());
      }
    }
    if (kernel instanceof Product product) {
      for (Input input : List.of(product.a(), product.b())) {
        if (input.rows() != null) {
          code.addStatement("$N.rows($S, $N)", call, input.rows(), names.of(input.rows()));
        }
      }
    }
    code.addStatement("$N.run(this.threads)", call);
    if (returns.equals(TypeName.FLOAT)) {
      code.addStatement("return $T.intBitsToFloat($N.result())", Float.class, call);
    } else if (!returns.equals(TypeName.VOID)) {
      code.addStatement(
          "return $L$N.result()", returns.equals(TypeName.INT) ? "" : "(" + returns + ") ", call);
    }
    return code.endControlFlow().build();
  }

  /** Binds each buffer of a pack method to the role that its copy has in the kernel. */
  private void pack(Input source, KernelPlan plan) {
    List<Side> sides = new ArrayList<>(source.scales());
    if (source.zeroPoint() != null) {
      sides.add(source.zeroPoint());
    }
    for (OperandPlan operand : plan.operands()) {
      if (operand.buffer().carrier() == Carrier.PACKED) {
        boolean isSide = operand.role() != Role.A && operand.role() != Role.B;
        bind(
            operand.role(),
            sides.stream()
                .map(Side::buffer)
                .filter(side -> isSide && side.name().equals(operand.buffer().name()))
                .findFirst()
                .orElse(source.buffer()));
      }
    }
    code.addStatement("return $N.pack()", call);
  }

  private void bind(Role role, Buffer buffer) {
    if (buffer.carrier() == Carrier.RETURN) {
      code.addStatement("$N.bindResult()", call);
      return;
    }
    String method =
        buffer.carrier() != Carrier.PRIMITIVE
            ? "bind"
            : buffer.dtype() == DType.F32 ? "bindFloat" : "bindInt";
    code.addStatement("$N.$L($T.$L, $N)", call, method, ROLE, role, names.of(buffer.name()));
    if (buffer.offset() != null) {
      code.addStatement("$N.offset($T.$L, $N)", call, ROLE, role, names.of(buffer.offset()));
    }
    new TreeMap<>(buffer.strides())
        .forEach((axis, stride) ->
            code.addStatement(
                "$N.stride($T.$L, '$L', $N)", call, ROLE, role, axis, names.of(stride)));
  }
}
