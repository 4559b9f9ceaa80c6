package io.github.narrowcast.benchmarks;

import static io.github.narrowcast.benchmarks.Ours.QUANTIZERS;
import static java.util.Objects.requireNonNull;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.benchmarks.Buffer.Placement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.LongToDoubleFunction;

/** The cases that quantize normally distributed floats, and those that dequantize. */
final class Quantizers {
  private static final Encoding F32 = Encoding.of(DType.F32);

  /** A scale under which such floats span the 8-bit integers. */
  private static final float SCALE = 0x1p-5f;

  private final Size size;
  private final int n;
  private final int rows;

  /** A quantizer that writes codes and scales. */
  private interface Quantizer {
    void run(float[] x, Buffer codes, Buffer scales);
  }

  /** A kernel from a block format to floats. */
  private interface Dequantizer {
    void run(byte[] blocks, float[] x, int n);
  }

  private Quantizers(Size size) {
    this.size = size;
    this.n = size.length();
    this.rows = size.rows();
  }

  static List<Case> at(Size size) {
    return new Quantizers(size).cases();
  }

  private List<Case> cases() {
    int k = Size.COLUMNS;
    List<Case> cases = new ArrayList<>();
    cases.add(withGivenScale(DType.I8, (x, q) -> QUANTIZERS.toI8(x, q.bytes(), SCALE, n)));
    cases.add(withGivenScale(DType.F8E4M3, (x, q) -> QUANTIZERS.toF8(x, q.bytes(), SCALE, n)));
    cases.add(dynamic());
    cases.add(
        withComputedScales(
            "i8-rows",
            Encoding.of(DType.I8).withScales(DType.F32, k),
            (x, q, scales) -> QUANTIZERS.toI8Rows(x, q.bytes(), scales.floats(), rows, k)));
    cases.add(
        withComputedScales(
            "i4-blocks",
            Encoding.of(DType.I4).withScales(DType.F32, 32),
            (x, q, scales) -> QUANTIZERS.toI4Blocks(x, q.bytes(), scales.floats(), rows, k)));
    cases.add(
        withComputedScales(
            "mxfp4",
            Pairing.MXFP4_APART.w(),
            (x, q, scales) -> QUANTIZERS.toMxfp4(x, q.bytes(), scales.bytes(), rows, k)));
    cases.add(
        withComputedScales(
            "nvfp4",
            Pairing.NVFP4.w(),
            (x, q, scales) -> QUANTIZERS.toNvfp4(x, q.bytes(), scales.bytes(), 1, rows, k)));
    cases.add(
        toFormat(
            Format.Q8_0,
            (x, q) -> QUANTIZERS.toQ80(x, q.bytes(), n),
            new Contender(
                JlamaPeers.VECTOR_API,
                Engine.JAVA,
                n,
                resources -> JlamaPeers.quantizer(size.draw(F32), resources))));
    cases.add(toFormat(Format.Q4_0, (x, q) -> QUANTIZERS.toQ40(x, q.bytes(), n)));
    cases.add(fromI8());
    Arrays.stream(Format.values()).map(this::fromFormat).forEach(cases::add);
    return cases;
  }

  private Case withGivenScale(DType dtype, BiConsumer<float[], Buffer> kernel) {
    return quantize(
        dtype,
        Encoding.of(dtype),
        (x, resources) -> {
          Buffer q = resources.allocate(dtype, n, Placement.HEAP);
          return new Call(() -> kernel.accept(x, q), nearly(dtype, i -> q.get(i) * SCALE));
        },
        OnnxOperator.peer(
            "QuantizeLinear",
            n,
            resources -> {
              OnnxOperator onnx =
                  onnx("QuantizeLinear", F32, resources).scalar(DType.F32, SCALE).scalar(dtype, 0);
              LongToDoubleFunction q = onnx.output(dtype, size.shape());
              return new Call(onnx.load(), nearly(dtype, i -> q.applyAsDouble(i) * SCALE));
            }));
  }

  private Case dynamic() {
    return quantize(
        "u8-dynamic",
        Encoding.of(DType.U8),
        (x, resources) -> {
          Buffer q = resources.allocate(DType.U8, n, Placement.HEAP);
          float[] scale = new float[1];
          byte[] zero = new byte[1];
          return new Call(
              () -> QUANTIZERS.toU8Dynamic(x, q.bytes(), scale, zero, n),
              nearly(DType.U8, i -> (q.get(i) - Byte.toUnsignedInt(zero[0])) * scale[0]));
        },
        OnnxOperator.peer(
            "DynamicQuantizeLinear",
            n,
            resources -> {
              OnnxOperator onnx = onnx("DynamicQuantizeLinear", F32, resources);
              LongToDoubleFunction q = onnx.output(DType.U8, size.shape());
              LongToDoubleFunction scale = onnx.output(DType.F32);
              LongToDoubleFunction zero = onnx.output(DType.U8);
              return new Call(
                  onnx.load(),
                  nearly(
                      DType.U8,
                      i -> (q.applyAsDouble(i) - zero.applyAsDouble(0)) * scale.applyAsDouble(0)));
            }));
  }

  private Case withComputedScales(String name, Encoding target, Quantizer kernel) {
    DType dtype = (DType) target.storage();
    int block = target.block();
    return quantize(
        name,
        target,
        (x, resources) -> {
          Buffer q = resources.allocate(dtype, n, Placement.HEAP);
          Buffer scales =
              resources.allocate(requireNonNull(target.scale()), n / block, Placement.HEAP);
          return new Call(
              () -> kernel.run(x, q, scales), nearly(dtype, i -> q.get(i) * scales.get(i / block)));
        });
  }

  /** The blocks are read back through our dequantizer, which has a case and a check of its own. */
  private Case toFormat(Format format, BiConsumer<float[], Buffer> kernel, Contender... peers) {
    return quantize(
        format,
        Encoding.of(format),
        (x, resources) -> {
          Buffer q = resources.allocate(format, n, Placement.HEAP);
          LongToDoubleFunction value =
              i -> {
                int at = (int) (i / format.blockLength() * format.blockBytes());
                float[] block = new float[format.blockLength()];
                dequantizer(format)
                    .run(
                        Arrays.copyOfRange(q.bytes(), at, at + format.blockBytes()),
                        block,
                        block.length);
                return block[(int) (i % block.length)];
              };
          return new Call(
              () -> kernel.accept(x, q),
              nearly(format.codeBits() == 8 ? DType.I8 : DType.I4, value));
        },
        peers);
  }

  private Case quantize(
      Object name, Encoding target, BiFunction<float[], Resources, Call> ours, Contender... peers) {
    return Case.elementwise(
        Case.path("quantize", name, size),
        F32.byteSize(n) + target.byteSize(n),
        Contender.ours(
            n,
            resources ->
                ours.apply(
                    F32.store(size.draw(F32), Placement.HEAP, resources).floats(), resources)),
        List.of(peers));
  }

  /** Checks that values that were rounded to {@code codes} are still close to the input. */
  private Check nearly(DType codes, LongToDoubleFunction actual) {
    double tolerance = codes.isInteger() && codes.bits() == 8 ? Check.EIGHT_BITS : Check.FEW_BITS;
    return new Check(n, size.draw(F32)::at, actual, tolerance);
  }

  private Case fromI8() {
    Encoding source = Encoding.of(DType.I8);
    return dequantize(
        source,
        SCALE,
        (q, x, length) -> QUANTIZERS.fromI8(q, SCALE, x, length),
        OnnxOperator.peer(
            "DequantizeLinear",
            n,
            resources -> {
              OnnxOperator onnx =
                  onnx("DequantizeLinear", source, resources).scalar(DType.F32, SCALE);
              LongToDoubleFunction x = onnx.output(DType.F32, size.shape());
              return new Call(onnx.load(), exactly(source, SCALE, x));
            }));
  }

  private Case fromFormat(Format format) {
    return dequantize(Encoding.of(format), 1, dequantizer(format));
  }

  private static Dequantizer dequantizer(Format format) {
    return switch (format) {
      case Q8_0 -> (q, x, n) -> QUANTIZERS.fromQ80(q, x, n);
      case Q4_0 -> (q, x, n) -> QUANTIZERS.fromQ40(q, x, n);
      case Q4_1 -> (q, x, n) -> QUANTIZERS.fromQ41(q, x, n);
      case Q4_K -> (q, x, n) -> QUANTIZERS.fromQ4k(q, x, n);
      case Q5_K -> (q, x, n) -> QUANTIZERS.fromQ5k(q, x, n);
      case Q6_K -> (q, x, n) -> QUANTIZERS.fromQ6k(q, x, n);
      case MXFP4 -> (q, x, n) -> QUANTIZERS.fromMxfp4(q, x, n);
    };
  }

  private Case dequantize(Encoding source, float scale, Dequantizer kernel, Contender... peers) {
    return Case.elementwise(
        Case.path("dequantize", source.storage(), size),
        source.byteSize(n) + F32.byteSize(n),
        Contender.ours(
            n,
            resources -> {
              byte[] q = source.store(size.draw(source), Placement.HEAP, resources).bytes();
              float[] x = new float[n];
              return new Call(() -> kernel.run(q, x, n), exactly(source, scale, i -> x[(int) i]));
            }),
        List.of(peers));
  }

  private Check exactly(Encoding source, float scale, LongToDoubleFunction actual) {
    Matrix values = size.draw(source);
    return new Check(n, i -> values.at(i) * scale, actual, 0);
  }

  private OnnxOperator onnx(String operator, Encoding input, Resources resources) {
    return new OnnxOperator(operator, resources).input(input, size.draw(input), size.shape());
  }
}
