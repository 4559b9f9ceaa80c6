/** The annotation processor. Start at {@link io.github.narrowcast.processor.KernelProcessor}. */
@NullMarked
package io.github.narrowcast.processor;

import org.jspecify.annotations.NullMarked;
