/**
 * One immutable value class for each dtype, and a marker type for each block format.
 *
 * <p>Each value class also has static conversions between primitives, which allocate nothing.
 * {@link io.github.narrowcast.scalar.Codes} offers them for a dtype that is chosen at run time.
 */
@NullMarked
package io.github.narrowcast.scalar;

import org.jspecify.annotations.NullMarked;
