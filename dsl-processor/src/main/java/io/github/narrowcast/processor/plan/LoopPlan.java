package io.github.narrowcast.processor.plan;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Metric;
import io.github.narrowcast.Overflow;
import io.github.narrowcast.processor.model.Range;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Everything that one generated loop depends on. Kernels with equal plans share the loop. */
public sealed interface LoopPlan {
  /** The kinds of memory that a loop touches. */
  enum Memory {
    /** The array that carries the dtype. */
    ARRAY,
    /** A native segment. */
    SEGMENT,
    /** Ints, as the bits of a {@code float[]} of the runtime's. */
    INT_RUN
  }

  /**
   * Elements of one dtype, and the kinds of memory that they may come in.
   *
   * @param zero whether the loop subtracts a zero point from them
   */
  record Source(DType dtype, List<Memory> memories, boolean zero) {
    static final Source FLOAT_RUN = new Source(DType.F32, List.of(Memory.ARRAY), false);
    static final Source INT_RUN = new Source(DType.I32, List.of(Memory.INT_RUN), false);

    public boolean takesSegments() {
      return memories.contains(Memory.SEGMENT);
    }

    /** The values of an integer source. */
    public Range range() {
      Range stored = new Range(dtype.min(), dtype.max());
      return zero ? stored.minus(stored) : stored;
    }
  }

  /** A cast, or the way between an operand and a run. */
  record Convert(Source from, Source to, @Nullable Overflow overflow) implements LoopPlan {
    /** Whether the target has no code for a NaN that the source can hold. */
    public boolean refusesNaN() {
      return from.dtype().hasNaN() && !to.dtype().hasNaN();
    }
  }

  /**
   * A conversion under one scale, which is the target's if it {@code quantizes}, and else the
   * source's.
   */
  record Rescale(Convert convert, boolean quantizes, boolean zero) implements LoopPlan {}

  /** The way from a block format to codes and scales. */
  record Unpack(Format format, List<Memory> memories) implements LoopPlan {}

  /**
   * What a streaming loop adds up.
   *
   * @param scalesRows whether each row of w has one scale, which its zero point then goes with
   * @param depth the number of terms if it is fixed, and otherwise 0
   */
  record Sum(
      Source x,
      Source w,
      boolean scalesRows,
      boolean integers,
      @Nullable Metric metric,
      boolean sequential,
      int depth) {
    public boolean isCosine() {
      return metric != null && metric != Metric.SQUARED_L2;
    }
  }

  /**
   * Streams rows that lie along k.
   *
   * @param paired whether each row has its own x
   * @param runOfX whether the runtime decodes x first
   * @param runsOfW whether the runtime decodes the rows first
   */
  record Rows(Sum sum, boolean paired, boolean runOfX, boolean runsOfW) implements LoopPlan {}

  /** Streams rows of a block format against floats, dequantizing in registers. */
  record BlockRows(Format format, List<Memory> memories) implements LoopPlan {}

  /** Streams rows with a separate scale, and perhaps a zero point, for each 16 or 32 elements. */
  record GroupRows(Source w, int group) implements LoopPlan {}

  /** One whole sum, called without the runtime. */
  record Dot(Sum sum) implements LoopPlan {}

  /**
   * Streams rows that lie along n.
   *
   * @param distance whether the terms are squared differences, and not products
   */
  record Columns(Source w, boolean distance, boolean sequential) implements LoopPlan {}

  /**
   * The steps between a finished sum and its narrowing.
   *
   * @param sum I32 or F32
   * @param result I32 or F32
   * @param bias I32 or F32, if there is one
   * @param wraps whether an integer result wraps instead of saturating
   */
  record Epilogue(
      DType sum,
      DType result,
      boolean aScale,
      boolean bScale,
      @Nullable DType bias,
      boolean accumulate,
      double min,
      double max,
      boolean yScale,
      boolean yZero,
      boolean wraps)
      implements LoopPlan {
    public boolean clamps() {
      return min > Double.NEGATIVE_INFINITY || max < Double.POSITIVE_INFINITY;
    }

    /** Whether all scales become one multiplier, as in ONNX: nothing comes between them. */
    public boolean foldsScales() {
      return yScale && bias != DType.F32 && !accumulate && !clamps();
    }

    boolean isEmpty() {
      return !aScale && !bScale && bias == null && !accumulate && !clamps() && !yScale;
    }
  }
}
