/** Checked kernels as plain values: what reading and checking hand to planning and writing. */
@NullMarked
package io.github.narrowcast.processor.model;

import org.jspecify.annotations.NullMarked;
