package io.github.narrowcast.scalar;

/**
 * Stands for {@link io.github.narrowcast.Format#MXFP4} in {@code Tensor<MXFP4>}. It has no values.
 */
public final class MXFP4 implements Storable {
  private MXFP4() {}
}
