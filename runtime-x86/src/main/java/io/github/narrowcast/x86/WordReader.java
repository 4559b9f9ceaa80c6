package io.github.narrowcast.x86;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.PanelLoops.Source;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/** Writes the loading of a register of words from a row that lies along k. */
final class WordReader {
  private final Simd simd;
  private final Source source;
  private final Operand signBits;

  WordReader(Simd simd, Source source) {
    this.simd = simd;
    this.source = source;
    signBits = simd.constant(0x80808080);
  }

  /** The floats that a source holds, if it has no bytes. */
  static DType floats(Source source) {
    return source == Source.WORDS ? DType.F32 : source == Source.F16 ? DType.F16 : DType.BF16;
  }

  void read(Reg to, Mem from) {
    if (source == Source.FLIPPED_BYTES) {
      simd.op(Op.VPXOR, to, simd.asRegister(signBits, to), from);
    } else {
      simd.loadFloats(to, from, source.terms() > 1 ? DType.F32 : floats(source));
    }
  }
}
