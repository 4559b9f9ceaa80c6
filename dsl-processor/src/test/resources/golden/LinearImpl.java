package example;

import static io.github.narrowcast.spi.Exact.FLOAT_VECTOR;
import static io.github.narrowcast.spi.Lanes.BYTES;
import static io.github.narrowcast.spi.Lanes.FLOATS;
import static io.github.narrowcast.spi.Lanes.INTS;
import static io.github.narrowcast.spi.Lanes.LANES;
import static io.github.narrowcast.spi.Lanes.LANE_SHORTS;
import static io.github.narrowcast.spi.Lanes.SHORTS;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.S2I;

import io.github.narrowcast.DType;
import io.github.narrowcast.Threads;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.spi.Call;
import io.github.narrowcast.spi.Convert;
import io.github.narrowcast.spi.Folds;
import io.github.narrowcast.spi.Kernel;
import io.github.narrowcast.spi.Lanes;
import io.github.narrowcast.spi.Role;
import io.github.narrowcast.spi.RowJob;
import io.github.narrowcast.spi.RowLoop;
import io.github.narrowcast.spi.Spi;
import java.lang.Math;
import java.lang.Object;
import java.lang.Override;
import java.util.Objects;
import javax.annotation.processing.Generated;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;

/**
 * The kernels of {@link Linear}. Threads may share an instance.
 *
 * <p>Arrays and segments are row-major and little-endian, with the low nibble first. A
 * call throws before it writes anything if a buffer is missing, too short or unusable,
 * or if an output overlaps another operand.
 */
@Generated("io.github.narrowcast.processor.KernelProcessor")
public final class LinearImpl implements Linear {
  private final Threads threads;

  /**
   * Makes kernels that run on the calling thread.
   */
  public LinearImpl() {
    this(Threads.caller());
  }

  /**
   * Makes kernels that split large calls.
   *
   * @param threads who may work on a call
   */
  public LinearImpl(Threads threads) {
    Spi.require(3, getClass());
    this.threads = Objects.requireNonNull(threads, "threads");
  }

  /**
   * Does {@code y[m, n] = sum over k of x[m, k] * w[n, k]}.
   *
   * <ul>
   *   <li>x: stored as BF16
   *   <li>w: stored as BF16
   *   <li>accumulator: F32, in any order
   *   <li>y: stored as F32
   *   <li>schedule: streaming rows of x; streaming rows of w; blocked
   * </ul>
   */
  @Override
  public void apply(short[] x, short[] w, float[] y, int m, int n, int k) {
    try (Call call = ApplyKernel.KERNEL.open()) {
      call.extent('k', k);
      call.extent('m', m);
      call.extent('n', n);
      call.bind(Role.A, x);
      call.bind(Role.B, w);
      call.bind(Role.Y, y);
      call.run(this.threads);
    }
  }

  /**
   * The operands and loops of apply.
   */
  private static final class ApplyKernel {
    static final Kernel KERNEL = Spi.kernel("apply")
        .operand(Role.A, "x", DType.BF16, "mk")
        .reader(Role.A, new Bf16ToF32())
        .loop(Role.A, new Bf16ByBf16Rows())
        .operand(Role.B, "w", DType.BF16, "nk")
        .reader(Role.B, new Bf16ToF32())
        .loop(Role.B, new Bf16ByBf16Rows())
        .operand(Role.Y, "y", DType.F32, "mn")
        .build();
  }

  /**
   * Converts BF16 to F32.
   */
  private static final class Bf16ToF32 implements Convert {
    @Override
    public int convert(Object from, long fromIndex, Object to, long toIndex, int count) {
      return run((short[]) from, (int) fromIndex, (float[]) to, (int) toIndex, count);
    }

    static int run(short[] from, int fromAt, float[] to, int toAt, int count) {
      int done = Spi.VECTORS ? Bf16ToF32Vectors.run(from, fromAt, to, toAt, count) : 0;
      for (int i = done; i < count; i++) {
        float value = BFloat16.toFloat(from[fromAt + i]);
        to[toAt + i] = value;
      }
      return count;
    }

    private static final class Bf16ToF32Vectors {
      static int run(short[] from, int fromAt, float[] to, int toAt, int count) {
        int i = 0;
        for (; i <= count - LANES; i += LANES) {
          IntVector valueCodes = (IntVector) ShortVector.fromArray(LANE_SHORTS, from, fromAt + i).convertShape(S2I, INTS, 0);
          FloatVector value = valueCodes.lanewise(LSHL, 16).reinterpretAsFloats();
          FLOAT_VECTOR.cast(value).intoArray(to, toAt + i);
        }
        return i;
      }
    }
  }

  /**
   * Sums the products of BF16 and BF16, one vector against many rows.
   */
  private static final class Bf16ByBf16Rows implements RowLoop {
    @Override
    public void multiply(RowJob job) {
      run((short[]) job.x, (short[]) job.w, job);
    }

    static void run(short[] xs, short[] ws, RowJob job) {
      int done = 0;
      int apart = (job.rows + 3) / 4;
      for (int first = 0; Spi.VECTORS && first < apart; first++) {
        for (int slot = 0, row = first; slot < 4 && row < job.rows; slot += 4, row++) {
          done = Bf16ByBf16RowsVectors.run(xs, ws, job, slot, row, apart);
          if (done < job.count) {
            done = Bf16ByBf16RowsVectors.rest(xs, ws, job, slot, row, apart, done);
          }
        }
        Folds.floats(job.lanes, 0, job.sums, job.at + first, apart, 2 * apart);
      }
      if (done < job.count) {
        tail(xs, ws, job, done);
      }
    }

    static void tail(short[] xs, short[] ws, RowJob job, int done) {
      for (int row = 0; row < job.rows; row++) {
        int count = job.count;
        int xAt = (int) job.xStarts[0];
        int wAt = (int) job.wStarts[row];
        float sum = job.sums[job.at + row];
        for (int j = done; j < count; j++) {
          float a = BFloat16.toFloat(xs[xAt + j]);
          float b = BFloat16.toFloat(ws[wAt + j]);
          sum += a * b;
        }
        job.sums[job.at + row] = sum;
      }
    }

    private static final class Bf16ByBf16RowsVectors {
      static int run(short[] xs, short[] ws, RowJob job, int slot, int row, int apart) {
        int count = job.count;
        int xAt = (int) job.xStarts[0];
        int wAt0 = (int) job.wStarts[row];
        int wAt1 = (int) job.wStarts[row + apart];
        int wAt2 = (int) job.wStarts[row + 2 * apart];
        int wAt3 = (int) job.wStarts[row + 3 * apart];
        int i = 0;
        FloatVector sums0 = FloatVector.zero(FLOATS);
        FloatVector sums1 = FloatVector.zero(FLOATS);
        FloatVector sums2 = FloatVector.zero(FLOATS);
        FloatVector sums3 = FloatVector.zero(FLOATS);
        for (; i <= count - 2 * LANES; i += 2 * LANES) {
          IntVector x = ShortVector.fromArray(SHORTS, xs, xAt + i).reinterpretAsInts();
          FloatVector xEven = x.lanewise(LSHL, 16).reinterpretAsFloats();
          FloatVector xOdd = x.and(0xFFFF0000).reinterpretAsFloats();
          IntVector w0 = ShortVector.fromArray(SHORTS, ws, wAt0 + i).reinterpretAsInts();
          FloatVector w0Even = w0.lanewise(LSHL, 16).reinterpretAsFloats();
          sums0 = xEven.fma(w0Even, sums0);
          FloatVector w0Odd = w0.and(0xFFFF0000).reinterpretAsFloats();
          sums0 = xOdd.fma(w0Odd, sums0);
          IntVector w1 = ShortVector.fromArray(SHORTS, ws, wAt1 + i).reinterpretAsInts();
          FloatVector w1Even = w1.lanewise(LSHL, 16).reinterpretAsFloats();
          sums1 = xEven.fma(w1Even, sums1);
          FloatVector w1Odd = w1.and(0xFFFF0000).reinterpretAsFloats();
          sums1 = xOdd.fma(w1Odd, sums1);
          IntVector w2 = ShortVector.fromArray(SHORTS, ws, wAt2 + i).reinterpretAsInts();
          FloatVector w2Even = w2.lanewise(LSHL, 16).reinterpretAsFloats();
          sums2 = xEven.fma(w2Even, sums2);
          FloatVector w2Odd = w2.and(0xFFFF0000).reinterpretAsFloats();
          sums2 = xOdd.fma(w2Odd, sums2);
          IntVector w3 = ShortVector.fromArray(SHORTS, ws, wAt3 + i).reinterpretAsInts();
          FloatVector w3Even = w3.lanewise(LSHL, 16).reinterpretAsFloats();
          sums3 = xEven.fma(w3Even, sums3);
          FloatVector w3Odd = w3.and(0xFFFF0000).reinterpretAsFloats();
          sums3 = xOdd.fma(w3Odd, sums3);
        }
        FLOAT_VECTOR.cast(sums0).intoArray(job.lanes, slot * LANES);
        FLOAT_VECTOR.cast(sums1).intoArray(job.lanes, (slot + 1) * LANES);
        FLOAT_VECTOR.cast(sums2).intoArray(job.lanes, (slot + 2) * LANES);
        FLOAT_VECTOR.cast(sums3).intoArray(job.lanes, (slot + 3) * LANES);
        return i;
      }

      static int rest(short[] xs, short[] ws, RowJob job, int slot, int row, int apart, int done) {
        int count = job.count;
        int xAt = (int) job.xStarts[0];
        int wAt0 = (int) job.wStarts[row];
        int wAt1 = (int) job.wStarts[row + apart];
        int wAt2 = (int) job.wStarts[row + 2 * apart];
        int wAt3 = (int) job.wStarts[row + 3 * apart];
        int i = done;
        FloatVector sums0 = FloatVector.fromArray(FLOATS, job.lanes, slot * LANES);
        FloatVector sums1 = FloatVector.fromArray(FLOATS, job.lanes, (slot + 1) * LANES);
        FloatVector sums2 = FloatVector.fromArray(FLOATS, job.lanes, (slot + 2) * LANES);
        FloatVector sums3 = FloatVector.fromArray(FLOATS, job.lanes, (slot + 3) * LANES);
        // A last vector that is not whole starts early, and takes zeros for what is done.
        for (; i < count && count >= LANES; i += LANES) {
          int at = Math.min(i, count - LANES);
          IntVector fresh = ByteVector.fromArray(BYTES, Lanes.masks(), 4 * LANES - 4 * (i - at)).reinterpretAsInts();
          IntVector xCodes = (IntVector) ShortVector.fromArray(LANE_SHORTS, xs, xAt + at).convertShape(S2I, INTS, 0);
          FloatVector x = xCodes.lanewise(LSHL, 16).reinterpretAsFloats();
          x = x.reinterpretAsInts().and(fresh).reinterpretAsFloats();
          IntVector w0Codes = (IntVector) ShortVector.fromArray(LANE_SHORTS, ws, wAt0 + at).convertShape(S2I, INTS, 0);
          FloatVector w0 = w0Codes.lanewise(LSHL, 16).reinterpretAsFloats();
          w0 = w0.reinterpretAsInts().and(fresh).reinterpretAsFloats();
          sums0 = x.fma(w0, sums0);
          IntVector w1Codes = (IntVector) ShortVector.fromArray(LANE_SHORTS, ws, wAt1 + at).convertShape(S2I, INTS, 0);
          FloatVector w1 = w1Codes.lanewise(LSHL, 16).reinterpretAsFloats();
          w1 = w1.reinterpretAsInts().and(fresh).reinterpretAsFloats();
          sums1 = x.fma(w1, sums1);
          IntVector w2Codes = (IntVector) ShortVector.fromArray(LANE_SHORTS, ws, wAt2 + at).convertShape(S2I, INTS, 0);
          FloatVector w2 = w2Codes.lanewise(LSHL, 16).reinterpretAsFloats();
          w2 = w2.reinterpretAsInts().and(fresh).reinterpretAsFloats();
          sums2 = x.fma(w2, sums2);
          IntVector w3Codes = (IntVector) ShortVector.fromArray(LANE_SHORTS, ws, wAt3 + at).convertShape(S2I, INTS, 0);
          FloatVector w3 = w3Codes.lanewise(LSHL, 16).reinterpretAsFloats();
          w3 = w3.reinterpretAsInts().and(fresh).reinterpretAsFloats();
          sums3 = x.fma(w3, sums3);
        }
        FLOAT_VECTOR.cast(sums0).intoArray(job.lanes, slot * LANES);
        FLOAT_VECTOR.cast(sums1).intoArray(job.lanes, (slot + 1) * LANES);
        FLOAT_VECTOR.cast(sums2).intoArray(job.lanes, (slot + 2) * LANES);
        FLOAT_VECTOR.cast(sums3).intoArray(job.lanes, (slot + 3) * LANES);
        return i;
      }
    }
  }
}
