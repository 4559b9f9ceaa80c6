package io.github.narrowcast.scalar;

/**
 * Stands for {@link io.github.narrowcast.Format#Q5_K} in {@code Tensor<Q5_K>}. It has no values.
 */
public final class Q5_K implements Storable {
  private Q5_K() {}
}
