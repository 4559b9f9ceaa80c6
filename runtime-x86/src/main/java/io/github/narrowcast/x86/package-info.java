/**
 * Innermost loops that are assembled at run time. Not for users.
 *
 * <p>Each loop has two halves. A {@code Native...} class implements a contract of the runtime: it
 * checks every argument and calls a {@code Routine}. A {@code ...Loop} class writes that routine,
 * for any register width, through {@code Simd} and {@code Assembler}.
 */
@NullMarked
package io.github.narrowcast.x86;

import org.jspecify.annotations.NullMarked;
