package io.github.narrowcast.processor.plan;

import io.github.narrowcast.DType;
import io.github.narrowcast.Order;
import io.github.narrowcast.processor.model.Buffer;
import io.github.narrowcast.processor.model.Conversion;
import io.github.narrowcast.processor.model.Input;
import io.github.narrowcast.processor.model.Kernel;
import io.github.narrowcast.processor.model.Output;
import io.github.narrowcast.processor.model.Packing;
import io.github.narrowcast.processor.model.Product;
import io.github.narrowcast.processor.model.Side;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a kernel's plan into words, for the explain option and for generated Javadoc. */
public final class Explanation {
  private Explanation() {}

  /** The kernel's name and formula, then its stages, accumulator, safe depth and schedules. */
  public static String of(Kernel kernel) {
    return kernel.name() + ": " + formula(kernel) + "\n  " + String.join("\n  ", facts(kernel));
  }

  /** What the kernel computes. */
  public static String formula(Kernel kernel) {
    return switch (kernel) {
      case Packing packing ->
          "lay out " + term(packing.source().buffer()) + " for " + packing.target().name();
      case Conversion conversion ->
          term(conversion.output().buffer()) + " = " + term(conversion.input().buffer());
      case Product product -> {
        String a = term(product.a().buffer());
        String b = term(product.b().buffer());
        String over =
            product.reducedAxes().isEmpty()
                ? ""
                : "sum over " + spaced(product.reducedAxes()) + " of ";
        String value = over + a + " * " + b;
        if (product.metric() != null) {
          value =
              product.metric()
                  + " over "
                  + spaced(product.reducedAxes())
                  + " of "
                  + a
                  + " and "
                  + b;
        }
        yield term(product.output().buffer()) + " = " + value;
      }
    };
  }

  /** One line for each operand and for each thing that the plan settles. */
  public static List<String> facts(Kernel kernel) {
    return switch (kernel) {
      case Packing packing -> List.of(stages(packing.source()));
      case Conversion conversion ->
          List.of(
              stages(conversion.input()),
              stages(conversion.output(), conversion.input().buffer().dtype()),
              "schedule: elementwise");
      case Product product ->
          List.of(
              stages(product.a()),
              stages(product.b()),
              accumulator(product),
              stages(product.output(), product.result()),
              "schedule: " + String.join("; ", schedules(product)));
    };
  }

  private static String spaced(String axes) {
    return String.join(", ", axes.split("", -1)).replaceAll(", $", "");
  }

  private static String term(Buffer buffer) {
    boolean bare = buffer.axes().isEmpty() || buffer.axes().equals(Buffer.ANY_SHAPE);
    return buffer.name() + (bare ? "" : "[" + spaced(buffer.axes()) + "]");
  }

  private static String term(Side side) {
    return term(side.buffer()) + (side.block() > 1 ? " per block of " + side.block() : "");
  }

  private static String stages(Input input) {
    List<String> steps = new ArrayList<>(List.of("stored as " + input.buffer().storage()));
    step(steps, "minus ", input.zeroPoint());
    if (input.quantized()) {
      steps.add("rounded to Q8_0");
    } else if (input.staged() != input.buffer().storage()) {
      steps.add("staged as " + input.staged());
    }
    input.scales().forEach(scale -> step(steps, scale.divide() ? "over " : "times ", scale));
    if (input.rows() != null) {
      steps.add("rows listed by " + input.rows());
    }
    return input.buffer().name() + ": " + String.join(", ", steps);
  }

  private static String stages(Output output, DType from) {
    List<String> steps = new ArrayList<>();
    step(steps, "plus ", output.bias());
    if (output.accumulate()) {
      steps.add("plus its old value");
    }
    if (output.clamps()) {
      steps.add("clamped to [" + output.min() + ", " + output.max() + "]");
    }
    output.scales().forEach(scale -> step(steps, scale.divide() ? "times " : "over ", scale));
    step(steps, "plus ", output.zeroPoint());
    Buffer buffer = output.buffer();
    boolean exact = buffer.storage() == buffer.dtype() && from.isExactIn(buffer.dtype());
    boolean rounds = !exact && !(from.isInteger() && buffer.dtype().isInteger());
    steps.add(
        (rounds ? "rounded to the nearest " : "stored as ")
            + buffer.storage()
            + (output.overflow() == null ? "" : " with " + output.overflow()));
    return buffer.name() + ": " + String.join(", ", steps);
  }

  private static void step(List<String> steps, String verb, @Nullable Side side) {
    if (side != null) {
      steps.add(verb + (side.computed() ? "computed " : "") + term(side));
    }
  }

  private static String accumulator(Product product) {
    String text = "accumulator: " + product.accumulator();
    if (product.accumulator() == DType.F32) {
      return text + (product.order() == Order.SEQUENTIAL ? ", term by term" : ", in any order");
    }
    return text + (product.wrapSum() ? ", which may wrap" : ", safe depth " + product.safeDepth());
  }

  private static List<String> schedules(Product product) {
    List<String> schedules = new ArrayList<>();
    KernelPlan plan = Planner.plan(product);
    if (plan.direct() != null) {
      schedules.add("direct");
    }
    boolean blocks = product.metric() == null;
    for (OperandPlan operand : plan.operands()) {
      for (LoopPlan loop : operand.loops()) {
        if (loop instanceof LoopPlan.Rows rows) {
          schedules.add("streaming rows of " + operand.buffer().name());
          blocks &= !rows.paired();
        } else if (loop instanceof LoopPlan.BlockRows || loop instanceof LoopPlan.GroupRows) {
          schedules.add("streaming blocks of " + operand.buffer().name());
        } else if (loop instanceof LoopPlan.Columns) {
          schedules.add("streaming columns of " + operand.buffer().name());
        }
      }
    }
    if (blocks) {
      schedules.add("blocked");
    }
    return schedules;
  }
}
