package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.F32;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.Format;
import io.github.narrowcast.Packed;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Float32;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Once C2 has compiled a kernel, it allocates nothing and gives the bits of its first call. */
class WarmTest {
  @Kernels
  interface Cold {
    @Contract("k,k->")
    @Out(F32)
    float dot(@In(F32) float[] a, @In(F32) float[] b, int k);
  }

  private static final int N = 35;
  private static final int K = 160;

  private final Layers layers = new LayersImpl();

  private static void assertSettles(Object output, Runnable call) {
    call.run();
    byte[] first = Bits.of(output).toArray(JAVA_BYTE);
    Warmup.untilAllocationIsAtMost(0, call);
    Bits.of(output).fill((byte) -1);
    call.run();
    assertArrayEquals(first, Bits.of(output).toArray(JAVA_BYTE));
  }

  @Test
  void theMillionthSumHasTheBitsOfTheFirst() {
    Cold cold = new WarmTest_ColdImpl();
    float[] a = Arrays.copyOf(new float[] {0x1p24f, 1, 1, -0x1p24f}, 64);
    float[] ones = Data.repeat(64, 1f);
    float first = cold.dot(a, ones, 64);
    Runnable call = () -> assertEquals(first, cold.dot(a, ones, 64));
    Warmup.untilAllocationIsAtMost(0, call);
    for (int i = 0; i < 1_000_000; i++) {
      call.run();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 19})
  void bf16Tensors(int m) {
    Tensor<BFloat16> x = Tensor.wrap(BFloat16.class, Data.bf16(m * K, Data.gaussian(1)), 1, m, K);
    Tensor<BFloat16> w =
        Tensor.wrap(BFloat16.class, Bits.toNative(Data.bf16(N * K, Data.gaussian(2))), 1, N, K);
    Tensor<Float32> y = Tensor.allocate(Float32.class, 1, m, N);
    assertSettles(y.segment(), () -> layers.scores(x, w, y));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 19})
  void bytesInASegment(int m) {
    byte[] x = Data.randomBytes(m * K, 1);
    MemorySegment w = Bits.toNative(Data.randomBytes(N * K, 2));
    int[] y = new int[m * N];
    assertSettles(y, () -> layers.i8(x, w, y, m, N, K));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 19})
  void quantizedActivations(int m) {
    float[] x = Data.floats(m * K, Data.gaussian(1));
    byte[] w = Data.randomBlocks(Format.Q4_0, N * K, 2);
    Packed<Layers.Quarters> packed = layers.packQ4(w, N, K);
    float[] y = new float[m * N];
    assertSettles(y, () -> layers.quantizedQ4(x, w, y, m, N, K));
    assertSettles(y, () -> layers.packedQ4(x, packed, y, m));
  }

  @Test
  void aCast() {
    float[] x = Data.floats(1001, Data.gaussian(1));
    byte[] y = new byte[x.length];
    assertSettles(y, () -> layers.toF8(x, y, x.length));
  }
}
