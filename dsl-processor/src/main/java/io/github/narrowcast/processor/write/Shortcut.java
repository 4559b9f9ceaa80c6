package io.github.narrowcast.processor.write;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import io.github.narrowcast.processor.model.Buffer;
import io.github.narrowcast.processor.model.Carrier;
import io.github.narrowcast.processor.model.Conversion;
import io.github.narrowcast.processor.model.Extents;
import io.github.narrowcast.processor.model.Product;
import io.github.narrowcast.processor.plan.LoopPlan;
import io.github.narrowcast.processor.plan.LoopPlan.Memory;
import io.github.narrowcast.spi.RowJob;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes the opening of a method that sends a short, valid, contiguous call straight to its loop.
 */
final class Shortcut {
  private static final ClassName DIRECT = Vocabulary.name("Direct");

  private final Parameters names;
  private final ClassName loop;
  private final CodeBlock.Builder code = CodeBlock.builder();
  private final List<CodeBlock> tests = new ArrayList<>();
  private final List<CodeBlock> arguments = new ArrayList<>();
  private final String count;

  Shortcut(Parameters names, ClassName loop) {
    this.names = names;
    this.loop = loop;
    count = names.local("count");
  }

  CodeBlock dot(Product product, LoopPlan.Dot plan) {
    List<Buffer> buffers = List.of(product.a().buffer(), product.b().buffer());
    List<CodeBlock> common =
        count(product.extents(), buffers, Math.min(RowJob.MAX_COUNT, product.safeDepth()));
    for (List<Memory> memories : DotClass.variants(plan.sum())) {
      start(common);
      operand(buffers.get(0), memories.get(0));
      operand(buffers.get(1), memories.get(1));
      if (plan.sum().depth() == 0) {
        arguments.add(CodeBlock.of("(int) $N", count));
      }
      finish()
          .addStatement("return $T.run($L)", loop, CodeBlock.join(arguments, ",$W"))
          .endControlFlow();
    }
    return code.build();
  }

  CodeBlock cast(Conversion conversion) {
    Buffer from = conversion.input().buffer();
    Buffer to = conversion.output().buffer();
    start(count(conversion.extents(), List.of(from, to), RowJob.MAX_COUNT));
    operand(from, Memory.ARRAY);
    operand(to, Memory.ARRAY);
    if (from.storage().carrier() == to.storage().carrier()) {
      tests.add(
          CodeBlock.of("!$T.same($N, $N)", DIRECT, names.of(from.name()), names.of(to.name())));
    }
    finish().addStatement("$T.run($L,$W(int) $N)", loop, CodeBlock.join(arguments, ",$W"), count);
    return code.addStatement("return").endControlFlow().build();
  }

  /**
   * Declares the count, and returns the tests that it is in range and that all its sources agree.
   */
  private List<CodeBlock> count(Extents extents, List<Buffer> buffers, long most) {
    char axis = buffers.getFirst().axes().charAt(0);
    List<CodeBlock> sources = new ArrayList<>();
    Long fixed = extents.fixed().get(axis);
    String parameter = extents.parameters().get(axis);
    if (fixed != null) {
      sources.add(CodeBlock.of("$LL", fixed));
    }
    if (parameter != null) {
      sources.add(CodeBlock.of("$N", names.of(parameter)));
    }
    for (Buffer buffer : buffers) {
      if (buffer.carrier() == Carrier.TENSOR) {
        sources.add(
            CodeBlock.of(
                "$T.length($N, $T.$L)",
                DIRECT,
                names.of(buffer.name()),
                Vocabulary.name("DType"),
                buffer.dtype()));
      }
    }
    code.addStatement("long $N = $L", count, sources.getFirst());
    List<CodeBlock> common = new ArrayList<>();
    if (fixed == null || fixed > most) {
      common.add(CodeBlock.of("$1N >= 0 && $1N <= $2L", count, most));
    }
    sources.stream().skip(1).forEach(source -> common.add(CodeBlock.of("$L == $N", source, count)));
    return common;
  }

  private void start(List<CodeBlock> common) {
    tests.clear();
    tests.addAll(common);
    arguments.clear();
  }

  private CodeBlock.Builder finish() {
    return code.beginControlFlow("if ($>$>$L$<$<)", CodeBlock.join(tests, "\n&& "));
  }

  private void operand(Buffer buffer, Memory memory) {
    String name = names.of(buffer.name());
    Place place = new Place(name, "", buffer.dtype(), memory);
    String offset = buffer.offset() == null ? "0" : names.of(buffer.offset());
    int bits = buffer.dtype().bits();
    if (buffer.carrier() == Carrier.TENSOR) {
      offset = name + ".offset()";
      if (place.isSegment()) {
        tests.add(CodeBlock.of("$N.array() == null", name));
        name += ".segment()";
      } else {
        String array = names.local(name + "Array");
        tests.add(
            CodeBlock.of(
                "$N.array() instanceof $T $N", name, Vocabulary.type(place.type()), array));
        name = array;
      }
    } else if (!place.isSegment()) {
      tests.add(CodeBlock.of("$N != null", name));
    }
    tests.add(
        CodeBlock.of(
            "$T.holds($L$L, $L, $L, $N)",
            DIRECT,
            name,
            place.isSegment() ? "" : ".length",
            bits,
            offset,
            count));
    arguments.add(CodeBlock.of("$L", name));
    arguments.add(
        offset.equals("0")
            ? CodeBlock.of("0")
            : CodeBlock.of(
                "$T.$L($L, $L)", DIRECT, place.isSegment() ? "byteOffset" : "index", offset, bits));
  }
}
