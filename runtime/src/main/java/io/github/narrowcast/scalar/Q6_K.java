package io.github.narrowcast.scalar;

/**
 * Stands for {@link io.github.narrowcast.Format#Q6_K} in {@code Tensor<Q6_K>}. It has no values.
 */
public final class Q6_K implements Storable {
  private Q6_K() {}
}
