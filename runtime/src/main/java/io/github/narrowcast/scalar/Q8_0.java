package io.github.narrowcast.scalar;

/**
 * Stands for {@link io.github.narrowcast.Format#Q8_0} in {@code Tensor<Q8_0>}. It has no values.
 */
public final class Q8_0 implements Storable {
  private Q8_0() {}
}
