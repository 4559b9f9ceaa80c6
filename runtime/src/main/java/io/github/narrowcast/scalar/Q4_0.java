package io.github.narrowcast.scalar;

/**
 * Stands for {@link io.github.narrowcast.Format#Q4_0} in {@code Tensor<Q4_0>}. It has no values.
 */
public final class Q4_0 implements Storable {
  private Q4_0() {}
}
