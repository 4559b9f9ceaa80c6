package io.github.narrowcast.x86;

import io.github.narrowcast.tile.ScaledLayout;
import io.github.narrowcast.tile.Word;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * A way to add, in each 32-bit lane, the dot product of two words to a sum. A factor lives in an
 * array of registers: load the first, then prepare it once for any number of products.
 */
abstract sealed class Multiplier {
  final Simd simd;

  private Multiplier(Simd simd) {
    this.simd = simd;
  }

  /** For any unsigned bytes by any signed bytes. */
  static Multiplier ofBytes(Simd simd) {
    return simd.target.hasVnni() ? new Fused(simd, Op.VPDPBUSD) : new Widened(simd);
  }

  /** For bytes so small that the sum of two products fits a short. */
  static Multiplier ofSmallBytes(Simd simd) {
    return simd.target.hasVnni() ? new Fused(simd, Op.VPDPBUSD) : new Paired(simd);
  }

  /** For bytes so small and so few that the whole sum fits a short; see {@link #sumsShorts}. */
  static Multiplier ofFewSmallBytes(Simd simd) {
    return simd.target.hasVnni() ? new Fused(simd, Op.VPDPBUSD) : new InShorts(simd);
  }

  /** For the unsigned codes of a group by Q8_0 codes. */
  static Multiplier ofCodes(Simd simd, ScaledLayout layout) {
    if (fitsShort(layout.largest(), layout.group() / 2)) {
      return ofFewSmallBytes(simd);
    }
    if (fitsShort(layout.largest(), 2)) {
      return ofSmallBytes(simd);
    }
    return simd.target.hasVnni() ? ofBytes(simd) : new Centered(simd);
  }

  /** Whether a short holds the sum of so many products of an unsigned code and a Q8_0 code. */
  static boolean fitsShort(int largest, int products) {
    return products * largest * Byte.MAX_VALUE <= Short.MAX_VALUE;
  }

  static Multiplier ofShorts(Simd simd) {
    return new TwoSteps(simd, Op.VPMADDWD, Op.VPADDD);
  }

  /** For a tile, which without VNNI must widen full-range bytes to shorts itself. */
  static Multiplier of(Simd simd, Word word) {
    return switch (word) {
      case BYTES -> simd.target.hasVnni() ? ofBytes(simd) : ofShorts(simd);
      case SMALL_BYTES -> ofSmallBytes(simd);
      case NIBBLES -> ofFewSmallBytes(simd);
      case BF16_PAIRS -> new Fused(simd, Op.VDPBF16PS);
      case FLOATS -> new Fused(simd, Op.VFMADD231PS);
      case SEQUENTIAL_FLOATS -> new TwoSteps(simd, Op.VMULPS, Op.VADDPS);
      case INTS -> new TwoSteps(simd, Op.VPMULLD, Op.VPADDD);
    };
  }

  /** The registers that one factor takes. */
  int parts() {
    return 1;
  }

  /** Whether a lane holds its sum as two shorts, which the caller has to add up. */
  boolean sumsShorts() {
    return false;
  }

  /** Whether 128 is taken from each unsigned byte. */
  boolean centers() {
    return false;
  }

  void prepareUnsigned(Reg[] factor) {}

  void prepareSigned(Reg[] factor) {}

  final void prepare(Reg[] factor, boolean unsigned) {
    if (unsigned) {
      prepareUnsigned(factor);
    } else {
      prepareSigned(factor);
    }
  }

  abstract void accumulate(Reg sums, Reg[] unsigned, Operand[] signed);

  /** Likewise, for factors of one part. */
  final void accumulate(Reg sums, Reg unsigned, Operand signed) {
    accumulate(sums, new Reg[] {unsigned}, new Operand[] {signed});
  }

  /** Likewise, for the first term of a sum. */
  void start(Reg sums, Reg unsigned, Operand signed) {
    simd.zero(sums);
    accumulate(sums, unsigned, signed);
  }

  /** Likewise, for a term of a sum that may have none yet. */
  final void addTerm(Reg sums, Reg unsigned, Operand signed, boolean started) {
    if (started) {
      accumulate(sums, unsigned, signed);
    } else {
      start(sums, unsigned, signed);
    }
  }

  /** Adds a factor, which it may overwrite, times each of some others to their sums. */
  void accumulateEach(Reg[] sums, Reg unsigned, Reg[] signed) {
    for (int i = 0; i < sums.length; i++) {
      accumulate(sums[i], unsigned, signed[i]);
    }
  }

  /** Likewise, for two factors of which either may be the unsigned one. */
  final void accumulate(Reg sums, Reg[] a, Reg[] b, boolean aIsUnsigned) {
    accumulate(sums, aIsUnsigned ? a : b, aIsUnsigned ? b : a);
  }

  /** One dot-product instruction. */
  private static final class Fused extends Multiplier {
    private final Op dot;

    Fused(Simd simd, Op dot) {
      super(simd);
      this.dot = dot;
    }

    @Override
    void accumulate(Reg sums, Reg[] unsigned, Operand[] signed) {
      simd.op(dot, sums, unsigned[0], signed[0]);
    }
  }

  /** Even and odd bytes as shorts, because {@code vpmaddubsw} saturates on full-range bytes. */
  private static final class Widened extends Multiplier {
    private final Operand evenBytes;

    Widened(Simd simd) {
      super(simd);
      evenBytes = simd.constant(0x00FF00FF);
    }

    @Override
    int parts() {
      return 2;
    }

    @Override
    void prepareUnsigned(Reg[] factor) {
      simd.shift(Op.VPSRLW, factor[1], factor[0], 8);
      simd.op(Op.VPAND, factor[0], factor[0], evenBytes);
    }

    @Override
    void prepareSigned(Reg[] factor) {
      simd.shift(Op.VPSRAW, factor[1], factor[0], 8);
      simd.shift(Op.VPSLLW, factor[0], factor[0], 8);
      simd.shift(Op.VPSRAW, factor[0], factor[0], 8);
    }

    @Override
    void accumulate(Reg sums, Reg[] unsigned, Operand[] signed) {
      for (int part = 0; part < 2; part++) {
        simd.op(Op.VPMADDWD, simd.scratch, unsigned[part], signed[part]);
        simd.op(Op.VPADDD, sums, sums, simd.scratch);
      }
    }
  }

  /** Pairs of products in shorts, widened at once. */
  private static sealed class Paired extends Multiplier {
    private final Operand ones;

    Paired(Simd simd) {
      super(simd);
      ones = simd.constant(0x00010001);
    }

    @Override
    void accumulate(Reg sums, Reg[] unsigned, Operand[] signed) {
      start(simd.scratch, unsigned[0], signed[0]);
      simd.op(Op.VPADDD, sums, sums, simd.scratch);
    }

    @Override
    void start(Reg sums, Reg unsigned, Operand signed) {
      simd.op(Op.VPMADDUBSW, sums, unsigned, signed);
      simd.op(Op.VPMADDWD, sums, sums, ones);
    }
  }

  /**
   * Magnitudes by bytes that have taken their signs, which cannot saturate. No signed byte may be
   * -128.
   */
  private static final class Centered extends Paired {
    Centered(Simd simd) {
      super(simd);
    }

    @Override
    int parts() {
      return 2;
    }

    @Override
    boolean centers() {
      return true;
    }

    @Override
    void prepareUnsigned(Reg[] factor) {
      simd.op(Op.VPXOR, factor[1], factor[0], simd.inMemory(0x80808080));
      simd.op(Op.VPABSB, factor[0], factor[1]);
    }

    @Override
    void accumulate(Reg sums, Reg[] unsigned, Operand[] signed) {
      simd.op(Op.VPSIGNB, simd.scratch, signed[0], unsigned[1]);
      super.accumulate(sums, unsigned, new Operand[] {simd.scratch});
    }
  }

  /** A product, and then its addition. */
  private static sealed class TwoSteps extends Multiplier {
    private final Op multiply;
    private final Op add;

    TwoSteps(Simd simd, Op multiply, Op add) {
      super(simd);
      this.multiply = multiply;
      this.add = add;
    }

    @Override
    final void accumulate(Reg sums, Reg[] unsigned, Operand[] signed) {
      simd.op(multiply, simd.scratch, unsigned[0], signed[0]);
      simd.op(add, sums, sums, simd.scratch);
    }

    @Override
    final void start(Reg sums, Reg unsigned, Operand signed) {
      simd.op(multiply, sums, unsigned, signed);
    }

    /** Two products in a row are spread over the vector units better: by a tenth on Zen 3. */
    @Override
    final void accumulateEach(Reg[] sums, Reg unsigned, Reg[] signed) {
      if (sums.length != 2) {
        super.accumulateEach(sums, unsigned, signed);
        return;
      }
      simd.op(multiply, simd.scratch, unsigned, signed[0]);
      simd.op(multiply, unsigned, unsigned, signed[1]);
      simd.op(add, sums[0], sums[0], simd.scratch);
      simd.op(add, sums[1], sums[1], unsigned);
    }
  }

  /** Pairs of products that stay in shorts. */
  private static final class InShorts extends TwoSteps {
    InShorts(Simd simd) {
      super(simd, Op.VPMADDUBSW, Op.VPADDW);
    }

    @Override
    boolean sumsShorts() {
      return true;
    }
  }
}
