package io.github.narrowcast.benchmarks;

import static io.github.narrowcast.benchmarks.Ours.BLOCKS;
import static io.github.narrowcast.benchmarks.Ours.EPILOGUES;
import static io.github.narrowcast.benchmarks.Ours.LAYOUTS;
import static io.github.narrowcast.benchmarks.Ours.PACKS;
import static io.github.narrowcast.benchmarks.Ours.TWO_THREAD_DTYPES;

import io.github.narrowcast.DType;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.benchmarks.Buffer.Placement;
import io.github.narrowcast.benchmarks.Operands.Binding;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Int32;
import io.github.narrowcast.scalar.Int8;
import io.github.narrowcast.scalar.Q4_0;
import io.github.narrowcast.scalar.Storable;
import io.github.narrowcast.scalar.UInt8;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Our products beyond the plain one of each {@link Pairing}. */
final class Products {
  /** The shape that the fixed kernels were compiled for. */
  static final Shape FIXED = new Shape(16, 64, 64);

  /** The shape of a single dot product, which the fixed one was compiled for. */
  static final Shape DOT = new Shape(1, 1, 768);

  static final List<Product> PACKED =
      List.of(
          packed(
              Pairing.F32,
              o -> o.call(PACKS::f32, o.x().floats(), o.pack(PACKS::packF32), o.y().floats())),
          packed(
              Pairing.BF16,
              o -> o.call(PACKS::bf16, o.x().shorts(), o.pack(PACKS::packBf16), o.y().floats())),
          packed(
              Pairing.F8E4M3,
              o -> o.call(PACKS::f8e4m3, o.x().bytes(), o.pack(PACKS::packF8e4m3), o.y().floats())),
          packed(
              Pairing.I8,
              o -> o.call(PACKS::i8, o.x().bytes(), o.pack(PACKS::packI8), o.y().ints())),
          packed(Pairing.U8_I8, Products::packedBytes),
          packed(Pairing.U8_I8_FULL, Products::packedBytes),
          packed(
              Pairing.I4,
              o -> o.call(PACKS::i4, o.x().bytes(), o.pack(PACKS::packI4), o.y().ints())),
          packed(Pairing.ZERO_POINTS, Products::packedZeroPoints),
          packed(
              Pairing.Q4_0,
              o -> o.call(PACKS::q40, o.x().floats(), o.pack(PACKS::packQ40), o.y().floats())),
          packed(
              Pairing.Q8_0_Q8,
              o -> o.call(PACKS::q80Q8, o.x().floats(), o.pack(PACKS::packQ80Q8), o.y().floats())),
          packed(
              Pairing.Q4_0_Q8,
              o -> o.call(PACKS::q40Q8, o.x().floats(), o.pack(PACKS::packQ40Q8), o.y().floats())),
          packed(
              Pairing.Q4_K_Q8,
              o -> o.call(PACKS::q4kQ8, o.x().floats(), o.pack(PACKS::packQ4kQ8), o.y().floats())),
          packed(
              Pairing.Q6_K_Q8,
              o -> o.call(PACKS::q6kQ8, o.x().floats(), o.pack(PACKS::packQ6kQ8), o.y().floats())),
          packed(
              Pairing.MXFP4_Q8,
              o ->
                  o.call(
                      PACKS::mxfp4Q8, o.x().floats(), o.pack(PACKS::packMxfp4Q8), o.y().floats())),
          packed(
              Pairing.NBITS_Q8,
              o ->
                  o.call(
                      PACKS::nBitsQ8,
                      o.x().floats(),
                      PACKS.packNBitsQ8(o.weights(), 8, o.scales().segment(), o.n(), o.k()),
                      o.y().floats())));

  static final List<Product> TRANSPOSED =
      List.of(
          transposed(
              Pairing.BF16,
              "mk,kn->mn",
              o -> o.call(LAYOUTS::bf16MkKn, o.x().shorts(), o.weights(), o.y().floats())),
          transposed(
              Pairing.BF16,
              "km,nk->mn",
              o -> o.call(LAYOUTS::bf16KmNk, o.x().shorts(), o.weights(), o.y().floats())),
          transposed(
              Pairing.BF16,
              "km,kn->mn",
              o -> o.call(LAYOUTS::bf16KmKn, o.x().shorts(), o.weights(), o.y().floats())),
          transposed(
              Pairing.BF16,
              "mk,nk->nm",
              o -> o.call(LAYOUTS::bf16ToNm, o.x().shorts(), o.weights(), o.y().floats())),
          transposed(
              Pairing.U8_I8,
              "mk,kn->mn",
              o -> o.call(LAYOUTS::u8I8MkKn, o.x().bytes(), o.weights(), o.y().ints())),
          transposed(
              Pairing.U8_I8,
              "km,nk->mn",
              o -> o.call(LAYOUTS::u8I8KmNk, o.x().bytes(), o.weights(), o.y().ints())),
          transposed(
              Pairing.U8_I8,
              "km,kn->mn",
              o -> o.call(LAYOUTS::u8I8KmKn, o.x().bytes(), o.weights(), o.y().ints())),
          transposed(
              Pairing.U8_I8,
              "mk,nk->nm",
              o -> o.call(LAYOUTS::u8I8ToNm, o.x().bytes(), o.weights(), o.y().ints())),
          transposed(Pairing.NBITS128, "mk,kn->mn", o -> o.withZeroPoints(BLOCKS::nBits128MkKn)));

  static final Product BF16_TENSORS =
      Product.of(
          Pairing.BF16,
          "tensors",
          o -> tensors(o, LAYOUTS::bf16Tensors, BFloat16.class, BFloat16.class, Float32.class));

  static final List<Product> CARRIERS =
      List.of(
          BF16_TENSORS,
          Product.of(
              Pairing.U8_I8,
              "tensors",
              o -> tensors(o, LAYOUTS::u8I8Tensors, UInt8.class, Int8.class, Int32.class)),
          Product.of(
              Pairing.Q4_0_Q8,
              "tensors",
              o -> tensors(o, LAYOUTS::q40Q8Tensors, Float32.class, Q4_0.class, Float32.class)),
          arrays(
              Pairing.BF16,
              "arrays",
              o -> o.call(LAYOUTS::bf16Arrays, o.x().shorts(), o.w().shorts(), o.y().floats())),
          arrays(
              Pairing.U8_I8,
              "arrays",
              o -> o.call(LAYOUTS::u8I8Arrays, o.x().bytes(), o.w().bytes(), o.y().ints())),
          arrays(
              Pairing.Q4_0_Q8,
              "arrays",
              o -> o.call(LAYOUTS::q40Q8Arrays, o.x().floats(), o.w().bytes(), o.y().floats())),
          segments(Pairing.BF16, Placement.NATIVE, o -> onSegments(o, LAYOUTS::bf16Segments)),
          segments(Pairing.BF16, Placement.HEAP, o -> onSegments(o, LAYOUTS::bf16Segments)),
          segments(Pairing.U8_I8, Placement.NATIVE, o -> onSegments(o, LAYOUTS::u8I8Segments)),
          segments(Pairing.U8_I8, Placement.HEAP, o -> onSegments(o, LAYOUTS::u8I8Segments)),
          Pairing.BF16.inPlace("mapped").placed(Placement.HEAP, Placement.MAPPED),
          Pairing.Q4_0_Q8.inPlace("mapped").placed(Placement.HEAP, Placement.MAPPED));

  static final Product FIXED_F32 =
      Product.of(
          Pairing.F32,
          "fixed-packed",
          o -> {
            var w = o.pack(PACKS::packFixedF32);
            return () -> PACKS.fixedF32(o.x().floats(), w, o.y().floats());
          });

  static final Product FIXED_U8_I8 =
      Product.of(
          Pairing.U8_I8,
          "fixed-packed",
          o -> {
            var w = o.pack(PACKS::packFixedU8I8);
            return () -> PACKS.fixedU8I8(o.x().bytes(), w, o.y().ints());
          });

  static final List<Product> FIXED_IN_PLACE =
      List.of(
          arrays(
              Pairing.F32,
              "fixed",
              o -> () -> LAYOUTS.fixedF32(o.x().floats(), o.w().floats(), o.y().floats())),
          arrays(
              Pairing.U8_I8,
              "fixed",
              o -> () -> LAYOUTS.fixedU8I8(o.x().bytes(), o.w().bytes(), o.y().ints())));

  static final Product SCORES =
      Product.of(Pairing.BF16, "scores", o -> heads(o, LAYOUTS::scores, o.n(), o.k()))
          .as("attention", Formula.DOT);

  static final Product VALUES =
      Product.of(Pairing.BF16, "values", o -> heads(o, LAYOUTS::values, o.k(), o.n()))
          .as("attention", Formula.DOT)
          .laidOut("mk,kn->mn");

  static final Product SEQUENTIAL =
      Product.of(
              Pairing.BF16,
              "",
              o -> o.call(LAYOUTS::sequential, o.x().shorts(), o.weights(), o.y().floats()))
          .as("sequential", Formula.DOT);

  static final Product TWO_THREADS =
      Product.of(
              Pairing.BF16,
              "two",
              o -> o.call(TWO_THREAD_DTYPES::bf16, o.x().shorts(), o.weights(), o.y().floats()))
          .as(Product.THREADS, Formula.DOT);

  static final Product BIAS_RELU =
      epilogue(
          Pairing.BF16,
          "bias-relu",
          Formula.BIAS_RELU,
          o -> {
            float[] bias = o.perColumn(DType.F32, Formula::bias).floats();
            return () ->
                EPILOGUES.biasRelu(
                    o.x().shorts(), o.weights(), bias, o.y().shorts(), o.m(), o.n(), o.k());
          });

  static final Product REQUANTIZE =
      epilogue(Pairing.U8_I8, "packed-requantize", Formula.REQUANTIZE, Products::requantize);

  static final List<Product> EPILOGUE =
      List.of(
          BIAS_RELU,
          REQUANTIZE,
          epilogue(Pairing.U8_I8, "dequantize", Formula.DEQUANTIZE, Products::dequantize),
          epilogue(
              Pairing.BF16,
              "accumulate",
              Formula.DOT,
              o -> o.call(EPILOGUES::accumulate, o.x().shorts(), o.weights(), o.y().floats())));

  private Products() {}

  /** A kernel over three tensors. */
  private interface OnTensors<X extends Storable, W extends Storable, Y extends Storable> {
    void run(Tensor<X> x, Tensor<W> w, Tensor<Y> y);
  }

  /** The product of {@code pairing} with packed weights. */
  static Product packed(Pairing pairing) {
    return PACKED.stream().filter(product -> product.pairing() == pairing).findAny().orElseThrow();
  }

  private static Product packed(Pairing pairing, Binding binding) {
    return Product.of(pairing, "packed", binding);
  }

  private static Product transposed(Pairing pairing, String subscripts, Binding binding) {
    return Product.of(pairing, subscripts.replace("->", "-"), binding).laidOut(subscripts);
  }

  /** A product whose weights are an array too. */
  static Product arrays(Pairing pairing, String variant, Binding binding) {
    return Product.of(pairing, variant, binding).placed(Placement.HEAP, Placement.HEAP);
  }

  private static Product segments(Pairing pairing, Placement placement, Binding binding) {
    return Product.of(pairing, placement + "-segments", binding).placed(placement, placement);
  }

  private static Product epilogue(
      Pairing pairing, String variant, Formula formula, Binding binding) {
    return Product.of(pairing, variant, binding).as("epilogue", formula);
  }

  private static Runnable onSegments(
      Operands o, Operands.Gemm<MemorySegment, MemorySegment, MemorySegment> kernel) {
    return o.call(kernel, o.x().segment(), o.weights(), o.y().segment());
  }

  private static <X extends Storable, W extends Storable, Y extends Storable> Runnable tensors(
      Operands o, OnTensors<X, W, Y> kernel, Class<X> xType, Class<W> wType, Class<Y> yType) {
    Tensor<X> x = o.x().tensor(xType, o.m(), o.k());
    Tensor<W> w = o.w().tensor(wType, o.n(), o.k());
    Tensor<Y> y = o.y().tensor(yType, o.m(), o.n());
    return () -> kernel.run(x, w, y);
  }

  private static Runnable heads(
      Operands o, OnTensors<BFloat16, BFloat16, Float32> kernel, int wRows, int wColumns) {
    int heads = o.problem().shape().batch();
    Tensor<BFloat16> x = o.x().tensor(BFloat16.class, heads, o.m(), o.k());
    Tensor<BFloat16> w = o.w().tensor(BFloat16.class, heads, wRows, wColumns);
    Tensor<Float32> y = o.y().tensor(Float32.class, heads, o.m(), o.n());
    return () -> kernel.run(x, w, y);
  }

  private static Runnable packedBytes(Operands o) {
    return o.call(PACKS::u8I8, o.x().bytes(), o.pack(PACKS::packU8I8), o.y().ints());
  }

  private static Runnable packedZeroPoints(Operands o) {
    var w = PACKS.packZeroPoints(o.weights(), Pairing.W_ZERO, o.n(), o.k());
    return () ->
        PACKS.zeroPoints(o.x().bytes(), Pairing.X_ZERO, w, o.y().ints(), o.m(), o.n(), o.k());
  }

  private static Runnable dequantize(Operands o) {
    float[] scales = o.perColumn(DType.F32, Formula::weightScale).floats();
    int[] bias = o.perColumn(DType.I32, Formula::integerBias).ints();
    return () ->
        EPILOGUES.dequantize(
            o.x().bytes(),
            Formula.X_SCALE,
            o.weights(),
            scales,
            bias,
            o.y().floats(),
            o.m(),
            o.n(),
            o.k());
  }

  private static Runnable requantize(Operands o) {
    float[] scales = o.perColumn(DType.F32, Formula::weightScale).floats();
    int[] bias = o.perColumn(DType.I32, Formula::integerBias).ints();
    var w = EPILOGUES.pack(o.weights(), scales, o.n(), o.k());
    return () ->
        EPILOGUES.requantize(
            o.x().bytes(),
            Formula.X_SCALE,
            w,
            bias,
            o.y().bytes(),
            Formula.Y_SCALE,
            o.m(),
            o.n(),
            o.k());
  }
}
