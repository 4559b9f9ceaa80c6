/** Turns planned kernels into Java source. */
@NullMarked
package io.github.narrowcast.processor.write;

import org.jspecify.annotations.NullMarked;
