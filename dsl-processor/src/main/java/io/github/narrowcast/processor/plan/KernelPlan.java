package io.github.narrowcast.processor.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The operands and loops of a product or a conversion.
 *
 * @param direct the loop that short, plain calls go straight to: a dot product or a cast
 */
public record KernelPlan(List<OperandPlan> operands, @Nullable LoopPlan direct) {}
