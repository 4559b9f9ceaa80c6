package io.github.narrowcast.x86;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.Register;
import io.github.narrowcast.x86.Operand.Imm8;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;

/** Writes the vector instructions of one routine, at the register width of its target. */
final class Simd {
  /** The bytes in a cache line. */
  static final int LINE = 64;

  final Assembler asm = new Assembler();
  final Target target;

  /** A register that any helper may overwrite. */
  final Reg scratch;

  private int taken;

  Simd(Target target) {
    this.target = target;
    this.scratch = vector();
  }

  /** Ends the routine, clearing the upper halves that would slow the SSE code which follows it. */
  byte[] finish() {
    asm.emit(Code.VEX_VZEROUPPER);
    return asm.finish();
  }

  /** Makes the lowest float of a vector the result of the routine. */
  void result(Reg vector) {
    op(Op.LOAD, new Reg(firstVector()), vector);
  }

  /** The vector registers that nobody has taken. */
  int spare() {
    return (target.isWide() ? 32 : 16) - taken;
  }

  /** Takes a vector register. */
  Reg vector() {
    if (spare() == 0) {
      throw new AssertionError("Out of vector registers");
    }
    return new Reg(firstVector() + taken++);
  }

  Reg[] vectors(int count) {
    Reg[] vectors = new Reg[count];
    for (int i = 0; i < count; i++) {
      vectors[i] = vector();
    }
    return vectors;
  }

  Reg[][] vectors(int rows, int columns) {
    Reg[][] vectors = new Reg[rows][];
    for (int r = 0; r < rows; r++) {
      vectors[r] = vectors(columns);
    }
    return vectors;
  }

  /** The low 128 bits of a vector register. */
  Reg low(Reg vector) {
    return new Reg(Register.XMM0 + vector.id() - firstVector());
  }

  private int firstVector() {
    return target.isWide() ? Register.ZMM0 : Register.YMM0;
  }

  /**
   * A word in every lane, for use as a last operand. It is loaded here and now if registers are
   * plentiful, and otherwise stays in memory.
   */
  Operand constant(int word) {
    return target.isWide() ? inRegister(filled(word)) : asm.table(filled(word));
  }

  /** The same word for each lane. */
  int[] filled(int word) {
    int[] words = new int[target.vectorWords()];
    Arrays.fill(words, word);
    return words;
  }

  /** Takes a register and loads it with one word for each lane. */
  Reg inRegister(int[] words) {
    Reg vector = vector();
    op(Op.LOAD, vector, asm.table(words));
    return vector;
  }

  void op(Op op, Operand... operands) {
    asm.emit(op.code(target), operands);
  }

  void shift(Op op, Reg to, Reg from, int bits) {
    op(op, to, from, new Imm8(bits));
  }

  void zero(Reg vector) {
    op(Op.VPXOR, vector, vector, vector);
  }

  /** Extracts the low (0) or high (1) nibble of each byte; {@code mask} is 0x0F in each byte. */
  void nibbles(Reg to, Reg from, int half, Operand mask) {
    if (half == 1) {
      shift(Op.VPSRLW, to, from, 4);
    }
    op(Op.VPAND, to, half == 1 ? to : from, mask);
  }

  /** Hints at each cache line of a run of memory. */
  void prefetch(Mem start, int bytes) {
    for (int at = 0; at < bytes; at += LINE) {
      asm.prefetch(start.plus(at));
    }
  }

  /**
   * Adds neighbouring words. Each 128 bits of {@code a} become the two sums from {@code a} and then
   * the two from {@code b}.
   */
  void addPairs(Op add, Reg a, Reg b) {
    op(Op.VSHUFPS, scratch, a, b, new Imm8(0b11_01_11_01));
    op(Op.VSHUFPS, a, a, b, new Imm8(0b10_00_10_00));
    op(add, a, a, scratch);
  }

  /**
   * Sums the ints within each 128 bits of two or four vectors. Word {@code i} of each 128 bits of
   * the first vector, which is returned, becomes the sum from vector {@code i}.
   */
  Reg addQuads(Reg[] vectors) {
    addPairs(Op.VPADDD, vectors[0], vectors[1]);
    if (vectors.length == 4) {
      addPairs(Op.VPADDD, vectors[2], vectors[3]);
    }
    addPairs(Op.VPADDD, vectors[0], vectors[vectors.length - 2]);
    return vectors[0];
  }

  /** Adds to each 128 bits the other half of their 256. */
  void addAcross128(Op add, Reg vector) {
    op(Op.SHUFFLE_128, scratch, vector, vector, new Imm8(target.isWide() ? 0b10_11_00_01 : 1));
    op(add, vector, vector, scratch);
  }

  /** Adds to each 256 bits the other half of their 512, if there is one. */
  void addAcross256(Op add, Reg vector) {
    if (target.isWide()) {
      op(Op.SHUFFLE_128, scratch, vector, vector, new Imm8(0b01_00_11_10));
      op(add, vector, vector, scratch);
    }
  }
}
