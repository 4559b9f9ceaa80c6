package io.github.narrowcast.processor.write;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.TypeSpec;
import io.github.narrowcast.DType;
import io.github.narrowcast.Order;
import io.github.narrowcast.processor.model.Kernel;
import io.github.narrowcast.processor.model.Product;
import io.github.narrowcast.processor.plan.KernelPlan;
import io.github.narrowcast.processor.plan.LoopPlan;
import io.github.narrowcast.processor.plan.OperandPlan;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/**
 * Writes the class that describes one kernel to the runtime. It is initialized on the first call.
 */
final class Description {
  private static final ClassName ROLE = Vocabulary.name("Role");

  private final Nested nested;
  private final CodeBlock.Builder code = CodeBlock.builder();

  private Description(Nested nested) {
    this.nested = nested;
  }

  static TypeSpec write(ClassName name, Kernel kernel, KernelPlan plan, Nested nested) {
    Description description = new Description(nested);
    CodeBlock.Builder code = description.code;
    code.add("$T.kernel($S)$>$>", Vocabulary.name("Spi"), kernel.name());
    plan.operands().forEach(description::operand);
    if (kernel instanceof Product product) {
      description.sum(product);
    }
    code.add("\n.build()$<$<");
    return LoopClass.nested(name.simpleName())
        .addJavadoc("The operands and loops of $L.\n", kernel.name())
        .addField(
            FieldSpec.builder(Vocabulary.name("Kernel"), "KERNEL", Modifier.STATIC, Modifier.FINAL)
                .initializer(code.build())
                .build())
        .build();
  }

  private void operand(OperandPlan operand) {
    ClassName storage = Vocabulary.name(operand.storage() instanceof DType ? "DType" : "Format");
    code.add(
        "\n.operand($T.$L, $S, $T.$L, $S",
        ROLE,
        operand.role(),
        operand.buffer().name(),
        storage,
        operand.storage(),
        operand.buffer().axes());
    operand.traits().forEach(trait -> code.add(", $T.$L", Vocabulary.name("Trait"), trait));
    code.add(")");
    if (operand.block() > 1) {
      code.add("\n.blocks($T.$L, $L)", ROLE, operand.role(), operand.block());
    }
    loop("reader", operand, operand.reader());
    loop("writer", operand, operand.writer());
    operand.loops().forEach(loop -> loop("loop", operand, loop));
  }

  private void loop(String method, OperandPlan operand, @Nullable LoopPlan loop) {
    if (loop != null) {
      code.add("\n.$L($T.$L, new $T())", method, ROLE, operand.role(), nested.loop(loop));
    }
  }

  private void sum(Product product) {
    if (product.metric() != null) {
      code.add("\n.metric($T.$L)", Vocabulary.name("Metric"), product.metric());
    }
    if (product.accumulator() == DType.I32 && product.wrapSum()) {
      code.add("\n.integerSum($T.MAX_VALUE)", Long.class);
    } else if (product.accumulator() == DType.I32) {
      code.add("\n.integerSum($L)", product.safeDepth());
    } else if (product.order() == Order.SEQUENTIAL) {
      code.add("\n.sequential()");
    }
  }
}
