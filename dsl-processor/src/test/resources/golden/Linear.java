package example;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F32;

import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;

@Kernels
public interface Linear {
  @Contract("mk,nk->mn")
  void apply(@In(BF16) short[] x, @In(BF16) short[] w, @Out(F32) float[] y, int m, int n, int k);
}
