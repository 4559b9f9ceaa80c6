/** The catalogue of diagnostics, and their way to the compiler. */
@NullMarked
package io.github.narrowcast.processor.report;

import org.jspecify.annotations.NullMarked;
