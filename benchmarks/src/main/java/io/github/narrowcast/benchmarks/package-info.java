/**
 * The benchmark suite. {@link io.github.narrowcast.benchmarks.Main} picks cases from the catalog,
 * has worker JVMs check, warm and time them in turns, and writes the report.
 */
@NullMarked
package io.github.narrowcast.benchmarks;

import org.jspecify.annotations.NullMarked;
