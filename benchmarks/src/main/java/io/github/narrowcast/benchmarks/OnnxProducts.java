package io.github.narrowcast.benchmarks;

import io.github.narrowcast.DType;
import io.github.narrowcast.benchmarks.Buffer.Placement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongToDoubleFunction;

/** The ONNX Runtime operators that can compute a product, each with the layout that it prefers. */
final class OnnxProducts {
  static final String MATMUL = "ONNX Runtime MatMul f32";
  static final String INTEGER = "ONNX Runtime MatMulInteger";
  static final String NBITS_QUANTIZED = "ONNX Runtime MatMulNBits level 4";

  private static final Encoding F32 = Encoding.of(DType.F32);

  /** Past this many weights, reading them as f32 loses to every narrower type. */
  private static final long MOST_F32_WEIGHTS = 1 << 24;

  private final Problem problem;
  private final Shape shape;
  private final Resources resources;

  private OnnxProducts(Problem problem, Resources resources) {
    this.problem = problem;
    this.shape = problem.shape();
    this.resources = resources;
  }

  static List<Contender> of(Problem problem) {
    return switch (problem.formula()) {
      case DOT -> dots(problem);
      case BIAS_RELU ->
          List.of(peer("ONNX Runtime FusedGemm f32", problem, OnnxProducts::fusedGemm));
      case DEQUANTIZE, REQUANTIZE ->
          List.of(peer("ONNX Runtime QGemm", problem, OnnxProducts::qGemm));
      case LISTED_DOT, SQUARED_L2, COSINE -> List.of();
    };
  }

  private static List<Contender> dots(Problem problem) {
    Pairing pairing = problem.pairing();
    List<Contender> peers = new ArrayList<>();
    if (problem.shape().weights() <= MOST_F32_WEIGHTS
        && (problem.shape().m() > 1 || pairing.peak() != Peak.INT8)) {
      peers.add(peer(MATMUL, problem, OnnxProducts::matMul));
    }
    String bits = ", " + nBitsCodes(pairing).bits() + "-bit";
    if (pairing.quantizes()) {
      peers.add(peer(NBITS_QUANTIZED + bits, problem, onnx -> onnx.matMulNBits(4)));
    } else if (pairing.w().isBlockScaled()) {
      peers.add(peer("ONNX Runtime MatMulNBits f32" + bits, problem, onnx -> onnx.matMulNBits(1)));
    } else if (pairing.peak() == Peak.INT8) {
      peers.add(peer(INTEGER, problem, OnnxProducts::matMulInteger));
    }
    return peers;
  }

  private static Contender peer(String name, Problem problem, Function<OnnxProducts, Call> setup) {
    return new Contender(
        name,
        Engine.NATIVE,
        problem.shape().ops(),
        resources -> setup.apply(new OnnxProducts(problem, resources)));
  }

  private Call matMul() {
    OnnxOperator matMul = new OnnxOperator("MatMul", resources);
    Matrix w = problem.w().transposed(shape.batch());
    if (shape.batch() == 1) {
      return finish(withActivations(matMul, F32).constant(F32, w), DType.F32);
    }
    // Both operands of a batched product change with every call.
    matMul.input(F32, problem.x(), shape.batch(), shape.m(), shape.k());
    matMul.input(F32, w, shape.batch(), shape.k(), shape.n());
    LongToDoubleFunction y = matMul.output(DType.F32, shape.batch(), shape.m(), shape.n());
    return new Call(matMul.load(), problem.check(DType.F32, y));
  }

  /**
   * Pairings go through u8 x i8, its fast kernel, with zero points to make up the rest. Weights
   * that could saturate it go through u8 x u8, as its documentation advises.
   */
  private Call matMulInteger() {
    Pairing pairing = problem.pairing();
    int xZero = pairing.x().zero() + (pairing.activations().isSigned() ? 128 : 0);
    DType codes = pairing.weightBits() == 8 ? DType.U8 : DType.I8;
    int wZero =
        pairing.w().zero()
            + (codes == DType.U8 ? 128 : 0)
            - (pairing.w().storage() == DType.U8 ? 128 : 0);
    OnnxOperator matMul =
        withActivations(
                new OnnxOperator("MatMulInteger", resources), Encoding.of(DType.U8).withZero(xZero))
            .constant(Encoding.of(codes).withZero(wZero), problem.w().transposed(1));
    if (xZero != 0 || wZero != 0) {
      matMul.scalar(DType.U8, (float) xZero).scalar(codes, (float) wZero);
    }
    return finish(matMul, DType.I32);
  }

  /** Formats with codes of more than 4 bits meet its 8-bit weights. */
  private static DType nBitsCodes(Pairing pairing) {
    return pairing.w().codeBits() == 4 ? DType.U4 : DType.U8;
  }

  private Call matMulNBits(int accuracyLevel) {
    DType codes = nBitsCodes(problem.pairing());
    Encoding encoding = Encoding.nBits(codes, problem.pairing().w().span());
    Matrix w = problem.w();
    int blocks = shape.k() / encoding.block();
    OnnxOperator matMul =
        withActivations(new OnnxOperator(OnnxOperator.CONTRIB, "MatMulNBits", resources), F32)
            .attribute("K", shape.k())
            .attribute("N", shape.n())
            .attribute("bits", codes.bits())
            .attribute("block_size", encoding.block())
            .attribute("accuracy_level", accuracyLevel)
            .constant(
                DType.U8,
                encoding.store(w, Placement.HEAP, resources),
                shape.n(),
                blocks,
                codes.byteSize(encoding.block()))
            .constant(
                DType.F32, encoding.storeScales(w, Placement.HEAP, resources), shape.n(), blocks);
    return finish(matMul, DType.F32);
  }

  private Call fusedGemm() {
    OnnxOperator gemm =
        withActivations(new OnnxOperator(OnnxOperator.CONTRIB, "FusedGemm", resources), F32)
            .attribute("activation", "Relu")
            .constant(F32, problem.w().transposed(1));
    return finish(withColumns(gemm, DType.F32, Formula::bias), DType.F32);
  }

  private Call qGemm() {
    OnnxOperator gemm =
        withActivations(
                new OnnxOperator(OnnxOperator.CONTRIB, "QGemm", resources), Encoding.of(DType.U8))
            .scalar(DType.F32, Formula.X_SCALE)
            .scalar(DType.U8, 0)
            .constant(Encoding.of(DType.I8), problem.w().transposed(1));
    withColumns(gemm, DType.F32, Formula::weightScale);
    withColumns(gemm, DType.I8, _ -> 0);
    withColumns(gemm, DType.I32, Formula::integerBias);
    if (problem.formula() == Formula.REQUANTIZE) {
      gemm.scalar(DType.F32, Formula.Y_SCALE).scalar(DType.U8, 0);
    }
    return finish(gemm, problem.output());
  }

  private OnnxOperator withActivations(OnnxOperator operator, Encoding encoding) {
    return operator.input(encoding, problem.x(), shape.m(), shape.k());
  }

  private OnnxOperator withColumns(OnnxOperator operator, DType dtype, IntToDoubleFunction value) {
    return operator.constant(dtype, problem.perColumn(dtype, value, resources), shape.n());
  }

  private Call finish(OnnxOperator operator, DType output) {
    LongToDoubleFunction y = operator.output(output, shape.m(), shape.n());
    return new Call(operator.load(), problem.check(output, y));
  }
}
