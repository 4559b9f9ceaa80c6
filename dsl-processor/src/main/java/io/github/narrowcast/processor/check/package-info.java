/** The rules of the language: turns a spec into checked kernels, or into problems. */
@NullMarked
package io.github.narrowcast.processor.check;

import org.jspecify.annotations.NullMarked;
