package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.F8E4M3;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I4;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.narrowcast.Format;
import io.github.narrowcast.Narrowcast;
import io.github.narrowcast.Packed;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Pack;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A packed operand is a small, independent copy that only its own kernel accepts. */
class PackedTest {
  @Kernels
  interface Narrow {
    interface Nibbles {}

    interface Fp8 {}

    @Contract("mk,nk->mn")
    void nibbles(@In(I4) byte[] x, @In Packed<Nibbles> w, @Out(I32) int[] y, int m);

    @Pack("nibbles")
    Packed<Nibbles> packNibbles(@In(I4) MemorySegment w, int n, int k);

    @Contract("mk,nk->mn")
    void fp8(@In(BF16) short[] x, @In Packed<Fp8> w, @Out(F32) float[] y, int m, int k);

    @Pack("fp8")
    Packed<Fp8> packFp8(@In(value = F8E4M3, as = BF16) byte[] w, int n, int k);
  }

  private final Narrow narrow = new PackedTest_NarrowImpl();
  private final Layers layers = new LayersImpl();

  @Test
  void itStaysAsSmallAsItsType() {
    int n = 256;
    int k = 512;
    byte[] bytes = Data.randomBytes(n * k, 1);
    assertAbout(2L * n * k, layers.packBf16(Data.bf16(n * k, Data.gaussian(1)), n, k));
    assertAbout((long) n * k, layers.packI8(bytes, n, k));
    assertAbout((long) n * k, narrow.packFp8(bytes, n, k));
    assertAbout((long) n * k / 2, narrow.packNibbles(Bits.of(bytes), n, k));
    // A block's 16 bytes of codes keep their width. The vector path holds its scale as an f32.
    long blockBytes = Narrowcast.describe().startsWith("vector") ? 20 : 18;
    assertAbout(
        blockBytes * n * k / 32, layers.packQ4(Data.randomBlocks(Format.Q4_0, n * k, 1), n, k));
  }

  /** A sixteenth more leaves room for padding and row sums, and none for a wider type. */
  private static void assertAbout(long raw, Packed<?> packed) {
    long size = packed.byteSize();
    assertTrue(raw <= size && size <= raw + raw / 16, size + " bytes packed from " + raw);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 30})
  void itOutlivesItsSourceAndServesAnyInstance(int m) {
    int n = 37;
    int k = 130;
    byte[] x = Data.randomBytes(m * k / 2, 1);
    byte[] w = Data.randomBytes(n * k / 2, 2);
    Packed<Narrow.Nibbles> packed;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment source = arena.allocateFrom(JAVA_BYTE, w);
      packed = narrow.packNibbles(source, n, k);
      source.fill((byte) 0);
    }
    int[] y = new int[m * n];
    CompletableFuture.runAsync(() -> new PackedTest_NarrowImpl().nibbles(x, packed, y, m)).join();
    assertArrayEquals(Data.product(Data.decode(I4, x), Data.decode(I4, w), k), Data.decode(I32, y));
  }

  @Test
  @SuppressWarnings("unchecked")
  void anotherKernelsOperandIsRefused() {
    Packed<?> other = narrow.packFp8(new byte[12], 3, 4);
    Packed<Layers.Bytes> forged = () -> 12;
    int[] y = {7, 7, 7};
    for (Packed<Layers.Bytes> wrong : List.of((Packed<Layers.Bytes>) other, forged)) {
      var refusal =
          assertThrows(
              IllegalArgumentException.class, () -> layers.packedI8(new byte[4], wrong, y, 1));
      assertTrue(refusal.getMessage().contains(" w "), refusal.getMessage());
    }
    assertArrayEquals(new int[] {7, 7, 7}, y);
  }

  @Test
  void itsShapeBindsTheCall() {
    Packed<Narrow.Fp8> w = narrow.packFp8(new byte[12], 3, 4);
    assertThrows(
        IllegalArgumentException.class, () -> narrow.fp8(new short[5], w, new float[3], 1, 5));
    assertThrows(
        IllegalArgumentException.class, () -> narrow.fp8(new short[3], w, new float[3], 1, 4));
    assertThrows(
        IllegalArgumentException.class, () -> narrow.fp8(new short[4], w, new float[2], 1, 4));
    assertThrows(IllegalArgumentException.class, () -> narrow.packFp8(new byte[11], 3, 4));
  }
}
