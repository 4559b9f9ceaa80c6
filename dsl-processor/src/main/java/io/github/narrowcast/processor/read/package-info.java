/** Turns the compiler's elements into a spec, and refuses Java that cannot be implemented. */
@NullMarked
package io.github.narrowcast.processor.read;

import org.jspecify.annotations.NullMarked;
