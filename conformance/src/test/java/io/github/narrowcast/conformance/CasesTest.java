package io.github.narrowcast.conformance;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.F8E4M3;
import static io.github.narrowcast.DType.F8E5M2;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I4;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U4;
import static io.github.narrowcast.DType.U8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.narrowcast.Overflow;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.dsl.Cast;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Kernels;
import io.github.narrowcast.dsl.Offset;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.dsl.ZeroPoint;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Small cases that have gone wrong in other libraries. Each runs as it is, and repeated past
 * several vector lengths so that a vector loop and its tail both meet it.
 */
@Tag("smoke")
@ParameterizedClass(name = "{0} times")
@ValueSource(ints = {1, 203})
class CasesTest {
  @Kernels
  interface Dots {
    @Contract("k,k->")
    @Out(I32)
    int mixed(@In(U8) byte[] a, @In(I8) byte[] b, int k);

    @Contract("k,k->")
    @Out(I32)
    int unsigned(@In(U8) byte[] a, @In(U8) byte[] b, int k);

    @Contract(value = "k,k->", wrapSum = true)
    @Out(I32)
    int wrapping(@In(U8) byte[] a, @In(U8) byte[] b, int k);

    @Contract("k,k->")
    @Out(I32)
    int centred(@In(I8) byte[] a, @ZeroPoint("a") int zero, @In(I8) byte[] b, int k);

    @Contract("k,k->")
    @Out(I32)
    int u4(@In(U4) byte[] a, @In(U4) byte[] b, int k);

    @Contract("k,k->")
    @Out(I32)
    int i4(@In(I4) byte[] a, @In(I4) byte[] b, int k);

    @Contract("k,k->")
    @Out(F32)
    float window(@In(F32) float[] a, @Offset("a") int offset, @In(F32) float[] b, int k);

    @Contract("nk,k->n")
    void wrapped(
        @In(I8) byte[] a,
        @In(I8) byte[] b,
        @Out(value = I8, overflow = Overflow.WRAP) byte[] y,
        int n,
        int k);

    @Contract("nk,k->n")
    void saturated(
        @In(I8) byte[] a,
        @In(I8) byte[] b,
        @Out(value = I8, overflow = Overflow.SATURATE) byte[] y,
        int n,
        int k);

    @Contract("nk,k->n")
    void rescaled(
        @In(I8) byte[] a,
        @In(I8) byte[] b,
        @Out(I8) byte[] y,
        @Scale("y") float scale,
        @ZeroPoint("y") int zero,
        int n,
        int k);

    @Cast
    void e4m3NonFinite(
        @In(F32) float[] x, @Out(value = F8E4M3, overflow = Overflow.NON_FINITE) byte[] y, int n);

    @Cast
    void e4m3Saturated(
        @In(F32) float[] x, @Out(value = F8E4M3, overflow = Overflow.SATURATE) byte[] y, int n);

    @Cast
    void e5m2(@In(F32) float[] x, @Out(F8E5M2) byte[] y, int n);

    @Cast
    void e5m2Saturated(
        @In(F32) float[] x, @Out(value = F8E5M2, overflow = Overflow.SATURATE) byte[] y, int n);

    @Cast
    void bf16(@In(F32) MemorySegment x, @Out(BF16) short[] y, int n);
  }

  private interface ToBytes {
    void cast(float[] x, byte[] y, int n);
  }

  private final Dots dots = new CasesTest_DotsImpl();
  private final Layers layers = new LayersImpl();
  private final int times;

  CasesTest(int times) {
    this.times = times;
  }

  private byte[] bytes(int... pattern) {
    return Data.repeat(times, Data.bytes(pattern));
  }

  @Test
  void pairsOfByteProductsDoNotSaturate() {
    assertEquals(60000 * times, dots.mixed(bytes(250, 250), bytes(120, 120), 2 * times));
    assertEquals(40130 * times, dots.unsigned(bytes(200, 130), bytes(200, 1), 2 * times));
    assertEquals(16256 * times, layers.dot(bytes(-128, -128), bytes(-128, 1), 2 * times));
  }

  @Test
  void aZeroPointLeavesNineBits() {
    assertEquals(-546 * times, dots.centred(bytes(-100, 127), 100, bytes(3, 2), 2 * times));
  }

  @Test
  void aNarrowResultWrapsOrSaturatesAsTold() {
    byte[] y = new byte[times];
    dots.wrapped(bytes(90, 70), Data.bytes(3, 2), y, times, 2);
    assertArrayEquals(bytes(-102), y);
    dots.saturated(bytes(90, 70), Data.bytes(3, 2), y, times, 2);
    assertArrayEquals(bytes(127), y);
  }

  @Test
  void theOutputZeroPointIsAddedBeforeSaturating() {
    byte[] y = new byte[times];
    dots.rescaled(bytes(60, 60), Data.bytes(3, 1), y, 2, 20, times, 2);
    assertArrayEquals(bytes(127), y);
  }

  @Test
  void longSumsOfNibblesOutgrowSixteenBits() {
    byte[] fifteens = Data.repeat(8192, Data.hex("FF"));
    assertEquals(3686400, dots.u4(fifteens, fifteens, 16384));
  }

  @Test
  void aSumThatCouldWrapIsRefusedUnlessAllowed() {
    byte[] a = Data.repeat(40000, Data.hex("FF"));
    assertThrows(IllegalArgumentException.class, () -> dots.unsigned(a, a, 40000));
    assertEquals(-1693967296, dots.wrapping(a, a, 40000));
  }

  @Test
  void anOddLengthIgnoresTheSpareNibble() {
    // Each whole pattern adds the square of its last nibble, -1, to the 54 of the first three.
    byte[] a = bytes(0xE1, 0xF7);
    assertEquals(55 * times - 1, dots.i4(a, a, 4 * times - 1));
  }

  @Test
  void anOddOutputKeepsTheSpareNibble() {
    short[] ones = Data.bf16(times, _ -> 1);
    byte[] y = Data.repeat(times / 2 + 1, Data.hex("A5"));
    byte[] expected = Data.repeat(y.length, Data.hex("22"));
    expected[times / 2] = (byte) 0xA2;
    layers.toNibbles(ones, ones, y, 0.5f, 1, times, 1);
    assertArrayEquals(expected, y);
    Arrays.fill(y, (byte) 0xA5);
    layers.toF4(Data.repeat(times, 1f), y, times);
    assertArrayEquals(expected, y);
  }

  @Test
  void aQ4ByteHoldsElementsSixteenApart() {
    byte[] w = Data.repeat(times, Data.hex("003CF1" + "88".repeat(15)));
    float[] x = new float[32];
    x[0] = 1;
    x[1] = 10;
    x[16] = 100;
    float[] y = new float[1];
    layers.q4(Data.repeat(times, x), w, y, 1, 1, 32 * times);
    assertEquals(693f * times, y[0]);
  }

  @Test
  void anOddNumberOfBlocksIsSummedWhole() {
    byte[] w = Data.repeat(3 * times, Data.hex("003C" + "99".repeat(16)));
    float[] y = new float[times];
    layers.q4(Data.repeat(96, 1f), w, y, 1, times, 96);
    assertArrayEquals(Data.repeat(times, 96f), y);
    // 127 is exact in Q8_0, whose f16 scale cannot hold 1 / 127.
    layers.quantizedQ4(Data.repeat(96, 127f), w, y, 1, times, 96);
    assertArrayEquals(Data.repeat(times, 96f * 127), y);
  }

  @Test
  void anOffsetAppliesToTheTailToo() {
    float[] a = Data.floats(3 + 67 * times, i -> i < 3 ? Double.NaN : (i - 3) % 67 + 1);
    assertEquals(2278f * times, dots.window(a, 3, Data.repeat(67 * times, 1f), 67 * times));
  }

  @Test
  void aSegmentNeedsNoAlignment() {
    MemorySegment a = Arena.ofAuto().allocate(1 + 12L * times, 64).asSlice(1);
    a.copyFrom(Bits.of(Data.repeat(times, 1.5f, -2, 0.25f)));
    float[] y = new float[1];
    layers.f32(a, Bits.toNative(Data.repeat(times, 2f, 1, 4)), Bits.of(y), 1, 1, 3L * times);
    assertEquals(2f * times, y[0]);
  }

  @Test
  void everyNaNStaysNaNInBf16() {
    int[] bits =
        IntStream.range(0, 2 * times).map(i -> i % 2 == 0 ? 0xFF800100 : 0x7FFFFFFF).toArray();
    short[] y = new short[bits.length];
    dots.bf16(Bits.toNative(bits), y, y.length);
    assertTrue(Arrays.stream(Data.decode(BF16, y)).allMatch(Double::isNaN));
  }

  @Test
  void eightBitFloatsOverflowAsTold() {
    float infinity = Float.POSITIVE_INFINITY;
    assertCasts(layers::toF8, "797E7E7F", 288, 460, 700, infinity);
    assertCasts(dots::e4m3NonFinite, "797E7F", 288, 460, 700);
    assertCasts(dots::e4m3Saturated, "7E", infinity);
    assertCasts(dots::e5m2, "7C", infinity);
    assertCasts(dots::e5m2Saturated, "7B", infinity);
  }

  @Test
  void fourBitFloatsTieToEven() {
    assertCasts(layers::toF4, "2CC662", -2.5f, 1.25f, 3.5f, -2.5f, 1.25f, 3.5f);
  }

  private void assertCasts(ToBytes kernel, String expected, float... x) {
    byte[] y = new byte[times * expected.length() / 2];
    kernel.cast(Data.repeat(times, x), y, times * x.length);
    assertArrayEquals(Data.repeat(times, Data.hex(expected)), y);
  }
}
