/** Chooses the loops that each checked kernel needs. */
@NullMarked
package io.github.narrowcast.processor.plan;

import org.jspecify.annotations.NullMarked;
