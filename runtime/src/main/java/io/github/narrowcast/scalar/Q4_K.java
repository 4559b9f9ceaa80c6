package io.github.narrowcast.scalar;

/**
 * Stands for {@link io.github.narrowcast.Format#Q4_K} in {@code Tensor<Q4_K>}. It has no values.
 */
public final class Q4_K implements Storable {
  private Q4_K() {}
}
