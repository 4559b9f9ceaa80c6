/**
 * What generated code calls. It is versioned by {@link io.github.narrowcast.spi.Spi#VERSION} and
 * not meant to be called by hand.
 *
 * <p>A generated class describes each kernel to a {@link io.github.narrowcast.spi.Kernel.Builder}
 * and hands it the {@link io.github.narrowcast.spi.Loop loops} that know its dtypes. The runtime
 * checks arguments, chooses a schedule and drives those loops.
 *
 * <p>Loops exchange <em>runs</em>: stretches of a {@code float[]} whose 32-bit words hold floats
 * or, where a sum is an integer, the bits of ints. <em>Memory</em> is the array that carries a
 * dtype or, for a loop that says so, a native {@code MemorySegment}. Indexes count elements, and
 * those of 4-bit data are even.
 */
@NullMarked
package io.github.narrowcast.spi;

import org.jspecify.annotations.NullMarked;
