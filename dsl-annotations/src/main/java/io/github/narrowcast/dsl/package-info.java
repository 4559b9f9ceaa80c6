/**
 * The annotations that declare kernels. Start at {@link io.github.narrowcast.dsl.Kernels}.
 *
 * <p>An optional attribute is an array that defaults to empty and takes one value.
 */
package io.github.narrowcast.dsl;
