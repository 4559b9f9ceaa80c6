/**
 * The contracts of the innermost loops, which the Vector API and an {@link
 * io.github.narrowcast.tile.Accelerator} both implement. Not for users.
 *
 * <p>Scratch memory is {@code float[]}, used as 32-bit <em>words</em>. A word holds one float, or
 * as raw bits one int, two bf16 values or four bytes, the first in the lowest bits. One array type
 * lets packing, transposing and blocking be written once for all of them.
 */
@NullMarked
package io.github.narrowcast.tile;

import org.jspecify.annotations.NullMarked;
