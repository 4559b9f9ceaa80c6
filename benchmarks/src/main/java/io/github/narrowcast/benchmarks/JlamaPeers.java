package io.github.narrowcast.benchmarks;

import com.github.tjake.jlama.tensor.AbstractTensor;
import com.github.tjake.jlama.tensor.BFloat16BufferTensor;
import com.github.tjake.jlama.tensor.FloatBufferTensor;
import com.github.tjake.jlama.tensor.Q4ByteBufferTensor;
import com.github.tjake.jlama.tensor.TensorShape;
import com.github.tjake.jlama.tensor.operations.NativeSimdTensorOperations;
import com.github.tjake.jlama.tensor.operations.PanamaTensorOperations;
import com.github.tjake.jlama.tensor.operations.TensorOperations;
import com.github.tjake.jlama.util.MachineSpec;
import com.github.tjake.jlama.util.UnsafeDirectByteBuffer;
import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.benchmarks.Buffer.Placement;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongToDoubleFunction;

/**
 * Jlama's kernels for each pairing that it has, through the Vector API and through its C library.
 */
final class JlamaPeers {
  static final String ANY = "Jlama";
  static final String VECTOR_API = "Jlama Vector API";
  static final String NATIVE = "Jlama C";

  /** Its loops have no tails, so rows are padded with zeros to a multiple of this. */
  private static final int BLOCK = 32;

  /** Its 4-bit blocks have the nibbles of Q4_0, with the scales apart. */
  private static final Encoding Q4_NIBBLES = Encoding.of(Format.Q4_0);

  /** The types of the activations and the weights. */
  private enum Types {
    F32_F32("f32"),
    BF16_BF16("bf16"),
    F32_BF16("f32 x bf16"),
    F32_Q4("f32 x Q4"),
    I8_Q4("i8 x Q4");

    private final String label;

    Types(String label) {
      this.label = label;
    }
  }

  private JlamaPeers() {}

  static List<Contender> of(Problem problem) {
    if (problem.formula() != Formula.DOT || problem.shape().batch() > 1) {
      return List.of();
    }
    List<Contender> peers = new ArrayList<>();
    for (Types types : types(problem.pairing())) {
      for (Engine engine : List.of(Engine.JAVA, Engine.NATIVE)) {
        peers.add(
            new Contender(
                name(engine) + " " + types.label,
                engine,
                problem.shape().ops(),
                resources -> product(operations(engine), types, problem, resources)));
      }
    }
    return List.copyOf(peers);
  }

  private static List<Types> types(Pairing pairing) {
    if (pairing.w().isBlockScaled() && pairing.w().codeBits() == 4 && pairing.w().span() == BLOCK) {
      return pairing.quantizes() ? List.of(Types.I8_Q4, Types.F32_Q4) : List.of(Types.F32_Q4);
    }
    return switch (pairing) {
      case F32 -> List.of(Types.F32_F32);
      case BF16 -> List.of(Types.BF16_BF16, Types.F32_BF16);
      case F32_BF16 -> List.of(Types.F32_BF16);
      default -> List.of();
    };
  }

  private static String name(Engine engine) {
    return engine == Engine.JAVA ? VECTOR_API : NATIVE;
  }

  private static TensorOperations operations(Engine engine) {
    return engine == Engine.JAVA
        ? new PanamaTensorOperations(MachineSpec.VECTOR_TYPE)
        : new NativeSimdTensorOperations();
  }

  private static Call product(
      TensorOperations operations, Types types, Problem problem, Resources resources) {
    // The kernels for i8 x Q4 take 8 blocks at a time in C, and up to 16 in Java.
    int blocks = operations instanceof NativeSimdTensorOperations ? 8 : 16;
    int granule = types == Types.I8_Q4 ? blocks * BLOCK : BLOCK;
    Matrix activations = problem.x().padded(granule);
    Matrix weights = problem.w().padded(granule);
    AbstractTensor<?, ?> x =
        types == Types.BF16_BF16 ? bf16(activations, resources) : f32(activations, resources);
    AbstractTensor<?, ?> w =
        switch (types) {
          case F32_F32 -> f32(weights, resources);
          case BF16_BF16, F32_BF16 -> bf16(weights, resources);
          case F32_Q4, I8_Q4 -> q4(weights, resources);
        };
    FloatBufferTensor y = new FloatBufferTensor(activations.rows(), weights.rows());
    Runnable work =
        types == Types.I8_Q4
            ? () -> {
              // Our kernel quantizes its activations in the timed call too.
              try (AbstractTensor<?, ?> quantized = quantize(operations, x)) {
                multiply(operations, quantized, w, y);
              }
            }
            : () -> multiply(operations, x, w, y);
    return new Call(
        work, problem.check(DType.F32, new Buffer(DType.F32, y.getMemorySegment())::get));
  }

  /**
   * Takes the rows of weights that fill whole register tiles at once, and the rest one by one:
   * where neither extent is a multiple of the tile, Jlama's kernels leave the last corner out.
   */
  private static void multiply(
      TensorOperations operations,
      AbstractTensor<?, ?> x,
      AbstractTensor<?, ?> w,
      FloatBufferTensor y) {
    int n = w.shape().first();
    int tile = operations instanceof NativeSimdTensorOperations ? 5 : 4;
    for (int row = 0, count; row < n; row += count) {
      count = Math.max(1, (n - row) / tile * tile);
      operations.dotProductChunk(y, x, w, 0, x.shape().last(), row, count);
    }
  }

  private static AbstractTensor<?, ?> quantize(
      TensorOperations operations, AbstractTensor<?, ?> x) {
    return operations.quantize(x, com.github.tjake.jlama.safetensors.DType.I8, 0, x.shape().last());
  }

  /** Its quantizer to blocks of 32 bytes, which draws its result from a pool. */
  static Call quantizer(Matrix values, Resources resources) {
    TensorOperations operations = operations(Engine.JAVA);
    FloatBufferTensor x = f32(values, resources);
    AbstractTensor<?, ?> result = quantize(operations, x);
    LongToDoubleFunction actual =
        i -> result.get((int) (i / values.columns()), (int) (i % values.columns()));
    return new Call(
        () -> quantize(operations, x).close(),
        new Check(values.length(), values::at, actual, Check.EIGHT_BITS));
  }

  private static FloatBufferTensor f32(Matrix values, Resources resources) {
    return fill(
        new FloatBufferTensor(values.rows(), values.columns()), DType.F32, values, resources);
  }

  private static BFloat16BufferTensor bf16(Matrix values, Resources resources) {
    return fill(
        new BFloat16BufferTensor(values.rows(), values.columns()), DType.BF16, values, resources);
  }

  private static <T extends AbstractTensor<?, ?>> T fill(
      T tensor, DType dtype, Matrix values, Resources resources) {
    tensor
        .getMemorySegment()
        .copyFrom(Encoding.of(dtype).store(values, Placement.HEAP, resources).segment());
    return tensor;
  }

  private static Q4ByteBufferTensor q4(Matrix values, Resources resources) {
    int blocks = (int) (values.length() / BLOCK);
    byte[] stored = Q4_NIBBLES.store(values, Placement.HEAP, resources).bytes();
    ByteBuffer nibbles =
        UnsafeDirectByteBuffer.allocateAlignedByteBuffer(
            blocks * BLOCK / 2, UnsafeDirectByteBuffer.CACHE_LINE_SIZE);
    for (int block = 0; block < blocks; block++) {
      nibbles.put(
          block * BLOCK / 2, stored, block * Format.Q4_0.blockBytes() + Short.BYTES, BLOCK / 2);
    }
    FloatBufferTensor scales = f32(Q4_NIBBLES.steps(values), resources);
    return new Q4ByteBufferTensor(
        "w", nibbles, scales, TensorShape.of(values.rows(), values.columns()), true);
  }
}
