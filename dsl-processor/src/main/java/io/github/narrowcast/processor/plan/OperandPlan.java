package io.github.narrowcast.processor.plan;

import io.github.narrowcast.Storage;
import io.github.narrowcast.processor.model.Buffer;
import io.github.narrowcast.spi.Role;
import io.github.narrowcast.spi.Trait;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the runtime is told about one operand or side operand.
 *
 * @param block the elements that share a value of a side operand; 1 without blocks
 * @param loops those that unpack it, stream it or finish it
 */
public record OperandPlan(
    Role role,
    Buffer buffer,
    Storage storage,
    List<Trait> traits,
    int block,
    LoopPlan.@Nullable Convert reader,
    LoopPlan.@Nullable Convert writer,
    List<LoopPlan> loops) {}
