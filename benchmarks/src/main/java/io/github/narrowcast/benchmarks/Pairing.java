package io.github.narrowcast.benchmarks;

import static io.github.narrowcast.benchmarks.Ours.BLOCKS;
import static io.github.narrowcast.benchmarks.Ours.DTYPES;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.benchmarks.Operands.Binding;
import java.util.Locale;

/** The types of the two operands of a product, and the plain kernel that multiplies them. */
@SuppressWarnings("ImmutableEnumChecker") // Encodings and bindings hold no state.
enum Pairing {
  F32(DType.F32, DType.F32, o -> o.call(DTYPES::f32, o.x().floats(), o.weights(), o.y().floats())),
  BF16(
      DType.BF16,
      DType.BF16,
      o -> o.call(DTYPES::bf16, o.x().shorts(), o.weights(), o.y().floats())),
  F16(DType.F16, DType.F16, o -> o.call(DTYPES::f16, o.x().shorts(), o.weights(), o.y().floats())),
  F8E4M3(
      DType.F8E4M3,
      DType.F8E4M3,
      o -> o.call(DTYPES::f8e4m3, o.x().bytes(), o.weights(), o.y().floats())),
  F8E5M2(
      DType.F8E5M2,
      DType.F8E5M2,
      o -> o.call(DTYPES::f8e5m2, o.x().bytes(), o.weights(), o.y().floats())),
  I8(DType.I8, DType.I8, o -> o.call(DTYPES::i8, o.x().bytes(), o.weights(), o.y().ints())),
  U8_I8(DType.U8, DType.I8, o -> o.call(DTYPES::u8I8, o.x().bytes(), o.weights(), o.y().ints())),
  /** The same, with weights that take all 8 bits. */
  U8_I8_FULL(DType.U8, DType.I8, U8_I8.binding),
  U8(DType.U8, DType.U8, o -> o.call(DTYPES::u8, o.x().bytes(), o.weights(), o.y().ints())),
  I4(DType.I4, DType.I4, o -> o.call(DTYPES::i4, o.x().bytes(), o.weights(), o.y().ints())),
  U4(DType.U4, DType.U4, o -> o.call(DTYPES::u4, o.x().bytes(), o.weights(), o.y().ints())),
  F4E2M1(
      DType.F4E2M1,
      DType.F4E2M1,
      o -> o.call(DTYPES::f4e2m1, o.x().bytes(), o.weights(), o.y().floats())),
  F32_BF16(
      DType.F32,
      DType.BF16,
      o -> o.call(DTYPES::f32Bf16, o.x().floats(), o.weights(), o.y().floats())),
  I16(DType.I16, DType.I16, o -> o.call(DTYPES::i16, o.x().shorts(), o.weights(), o.y().ints())),
  I32(DType.I32, DType.I32, o -> o.call(DTYPES::i32, o.x().ints(), o.weights(), o.y().ints())),
  ZERO_POINTS(
      Encoding.of(DType.U8).withZero(Pairing.X_ZERO),
      Encoding.of(DType.I8).withZero(Pairing.W_ZERO),
      o ->
          () ->
              DTYPES.zeroPoints(
                  o.x().bytes(),
                  Pairing.X_ZERO,
                  o.weights(),
                  Pairing.W_ZERO,
                  o.y().ints(),
                  o.m(),
                  o.n(),
                  o.k())),
  Q8_0(Format.Q8_0, o -> o.call(BLOCKS::q80, o.x().floats(), o.weights(), o.y().floats())),
  Q8_0_Q8(Q8_0, o -> o.call(BLOCKS::q80Q8, o.x().floats(), o.weights(), o.y().floats())),
  Q4_0(Format.Q4_0, o -> o.call(BLOCKS::q40, o.x().floats(), o.weights(), o.y().floats())),
  Q4_0_Q8(Q4_0, o -> o.call(BLOCKS::q40Q8, o.x().floats(), o.weights(), o.y().floats())),
  Q4_1(Format.Q4_1, o -> o.call(BLOCKS::q41, o.x().floats(), o.weights(), o.y().floats())),
  Q4_1_Q8(Q4_1, o -> o.call(BLOCKS::q41Q8, o.x().floats(), o.weights(), o.y().floats())),
  Q4_K(Format.Q4_K, o -> o.call(BLOCKS::q4k, o.x().floats(), o.weights(), o.y().floats())),
  Q4_K_Q8(Q4_K, o -> o.call(BLOCKS::q4kQ8, o.x().floats(), o.weights(), o.y().floats())),
  Q5_K(Format.Q5_K, o -> o.call(BLOCKS::q5k, o.x().floats(), o.weights(), o.y().floats())),
  Q5_K_Q8(Q5_K, o -> o.call(BLOCKS::q5kQ8, o.x().floats(), o.weights(), o.y().floats())),
  Q6_K(Format.Q6_K, o -> o.call(BLOCKS::q6k, o.x().floats(), o.weights(), o.y().floats())),
  Q6_K_Q8(Q6_K, o -> o.call(BLOCKS::q6kQ8, o.x().floats(), o.weights(), o.y().floats())),
  MXFP4(Format.MXFP4, o -> o.call(BLOCKS::mxfp4, o.x().floats(), o.weights(), o.y().floats())),
  MXFP4_Q8(MXFP4, o -> o.call(BLOCKS::mxfp4Q8, o.x().floats(), o.weights(), o.y().floats())),
  MXFP4_APART(
      Encoding.of(DType.F32),
      Encoding.of(DType.F4E2M1).withScales(DType.E8M0, 32),
      o ->
          () ->
              BLOCKS.mxfp4Apart(
                  o.x().floats(),
                  o.weights(),
                  o.scales().segment(),
                  o.y().floats(),
                  o.m(),
                  o.n(),
                  o.k())),
  MXFP4_APART_Q8(
      MXFP4_APART,
      o ->
          () ->
              BLOCKS.mxfp4ApartQ8(
                  o.x().floats(),
                  o.weights(),
                  o.scales().segment(),
                  o.y().floats(),
                  o.m(),
                  o.n(),
                  o.k())),
  MXFP8(
      Encoding.of(DType.F32),
      Encoding.of(DType.F8E4M3).withScales(DType.E8M0, 32),
      o ->
          () ->
              BLOCKS.mxfp8(
                  o.x().floats(),
                  o.weights(),
                  o.scales().segment(),
                  o.y().floats(),
                  o.m(),
                  o.n(),
                  o.k())),
  NVFP4(
      Encoding.of(DType.F32),
      Encoding.of(DType.F4E2M1).withScales(DType.F8E4M3, 16),
      o ->
          () ->
              BLOCKS.nvfp4(
                  o.x().floats(),
                  o.weights(),
                  o.scales().segment(),
                  1,
                  o.y().floats(),
                  o.m(),
                  o.n(),
                  o.k())),
  NVFP4_Q8(
      NVFP4,
      o ->
          () ->
              BLOCKS.nvfp4Q8(
                  o.x().floats(),
                  o.weights(),
                  o.scales().segment(),
                  1,
                  o.y().floats(),
                  o.m(),
                  o.n(),
                  o.k())),
  NBITS(
      Encoding.of(DType.F32),
      Encoding.nBits(DType.U4, 32),
      o ->
          () ->
              BLOCKS.nBits(
                  o.x().floats(),
                  o.weights(),
                  8,
                  o.scales().segment(),
                  o.y().floats(),
                  o.m(),
                  o.n(),
                  o.k())),
  NBITS_Q8(
      NBITS,
      o ->
          () ->
              BLOCKS.nBitsQ8(
                  o.x().floats(),
                  o.weights(),
                  8,
                  o.scales().segment(),
                  o.y().floats(),
                  o.m(),
                  o.n(),
                  o.k())),
  /** Blocks of 128 that each have a zero point, as in GPTQ. */
  NBITS128(
      Encoding.of(DType.F32),
      Encoding.nBits(DType.U4, 128),
      o -> o.withZeroPoints(BLOCKS::nBits128)),
  NBITS128_Q8(NBITS128, o -> o.withZeroPoints(BLOCKS::nBits128Q8));

  static final int X_ZERO = 117;
  static final int W_ZERO = 3;

  private final Encoding x;
  private final Encoding w;
  private final boolean quantizes;
  private final Binding binding;

  Pairing(DType x, DType w, Binding binding) {
    this(Encoding.of(x), Encoding.of(w), binding);
  }

  Pairing(Format w, Binding binding) {
    this(Encoding.of(DType.F32), Encoding.of(w), binding);
  }

  Pairing(Encoding x, Encoding w, Binding binding) {
    this(x, w, false, binding);
  }

  /** The operands of {@code exact}, with the activations quantized inside the kernel. */
  Pairing(Pairing exact, Binding binding) {
    this(exact.x, exact.w, true, binding);
  }

  Pairing(Encoding x, Encoding w, boolean quantizes, Binding binding) {
    this.x = x;
    this.w = w;
    this.quantizes = quantizes;
    this.binding = binding;
  }

  Encoding x() {
    return x;
  }

  Encoding w() {
    return w;
  }

  /** Without VNNI, ONNX Runtime's fast kernel saturates on integer weights of more than 7 bits. */
  int weightBits() {
    return this == U8_I8_FULL ? 8 : 7;
  }

  boolean quantizes() {
    return quantizes;
  }

  DType activations() {
    return (DType) x.storage();
  }

  DType accumulator() {
    return activations().accumulator();
  }

  Peak peak() {
    DType type = activations();
    if (quantizes || (type.isInteger() && type.bits() <= 8)) {
      return Peak.INT8;
    }
    return type.isExactIn(DType.BF16) ? Peak.BF16 : Peak.F32;
  }

  /** The plain product, which reads the weights where they lie. */
  Product inPlace() {
    return inPlace("");
  }

  Product inPlace(String variant) {
    return Product.of(this, variant, binding);
  }

  @Override
  public String toString() {
    // A format's own underscore follows a "Q" and a digit.
    return name().replaceAll("(?<!^Q\\d)_", "-").toLowerCase(Locale.ROOT);
  }
}
