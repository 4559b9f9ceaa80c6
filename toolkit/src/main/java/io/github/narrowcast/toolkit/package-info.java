/**
 * Model files, ready-made casts and quantizers, and mixed-precision training. None of it needs the
 * annotation processor in the caller's build. For files, start at {@link
 * io.github.narrowcast.toolkit.ModelFile}.
 */
@NullMarked
package io.github.narrowcast.toolkit;

import org.jspecify.annotations.NullMarked;
