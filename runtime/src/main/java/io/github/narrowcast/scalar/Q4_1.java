package io.github.narrowcast.scalar;

/**
 * Stands for {@link io.github.narrowcast.Format#Q4_1} in {@code Tensor<Q4_1>}. It has no values.
 */
public final class Q4_1 implements Storable {
  private Q4_1() {}
}
