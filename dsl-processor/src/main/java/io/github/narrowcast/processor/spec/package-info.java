/** A kernel interface as its author wrote it, in plain values: what reading hands to checking. */
@NullMarked
package io.github.narrowcast.processor.spec;

import org.jspecify.annotations.NullMarked;
