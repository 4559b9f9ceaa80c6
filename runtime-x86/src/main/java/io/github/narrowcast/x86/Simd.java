package io.github.narrowcast.x86;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.Register;
import io.github.narrowcast.DType;
import io.github.narrowcast.x86.Operand.Broadcast;
import io.github.narrowcast.x86.Operand.Imm8;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** Writes the vector instructions of one routine, at the register width of its target. */
final class Simd {
  /** The bytes in a cache line. */
  static final int LINE = 64;

  final Assembler asm = new Assembler();
  final Target target;

  /** A register that any helper may overwrite. */
  final Reg scratch;

  private final Map<Mem, Reg> hoisted = new LinkedHashMap<>();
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

  /** The lower half of a vector register. */
  Reg lowHalf(Reg vector) {
    return target.isWide() ? low256(vector) : low(vector);
  }

  /** The low 256 bits of a vector register. */
  Reg low256(Reg vector) {
    return new Reg(Register.YMM0 + vector.id() - firstVector());
  }

  private int firstVector() {
    return target.isWide() ? Register.ZMM0 : Register.YMM0;
  }

  /**
   * A word in every lane, for use as a last operand. It is loaded here and now if registers are
   * plentiful, and otherwise stays in memory.
   */
  Operand constant(int word) {
    return target.isWide() ? inRegister(filled(word)) : inMemory(word);
  }

  /** Likewise, but never in a register. */
  Mem inMemory(int word) {
    return asm.table(filled(word));
  }

  /**
   * Writes a body whose {@link #each}, {@link #bytes} and {@link #permute} may keep their tables in
   * the spare registers. The loads are written after it, when they are known, and run before it.
   */
  void withTables(Runnable body) {
    int toLoads = asm.skip();
    int start = asm.loop();
    body.run();
    int toEnd = asm.skip();
    asm.land(toLoads);
    hoisted.forEach((table, register) -> op(Op.LOAD, register, table));
    asm.repeat(start);
    asm.land(toEnd);
  }

  private Operand table(int[] words) {
    Mem table = asm.table(words);
    if (spare() > 0) {
      hoisted.computeIfAbsent(table, _ -> vector());
    }
    Reg register = hoisted.get(table);
    return register != null ? register : table;
  }

  /** A word in every lane, for use as a last operand in {@link #withTables}. */
  Operand each(int word) {
    return table(filled(word));
  }

  /** Likewise, the same 16 bytes in each 128 bits. */
  Operand bytes(int[] bytes) {
    return table(repeated(bytes));
  }

  /** The words that hold the same 16 bytes in each 128 bits. */
  int[] repeated(int[] bytes) {
    int[] words = new int[target.vectorWords()];
    for (int i = 0; i < target.vectorBytes(); i++) {
      words[i / Integer.BYTES] |=
          (bytes[i % bytes.length] & 0xFF) << (i % Integer.BYTES * Byte.SIZE);
    }
    return words;
  }

  /** Fills each word from the one that {@code source} names, in another register. */
  void permute(Reg to, Reg from, IntUnaryOperator source) {
    int[] order = new int[target.vectorWords()];
    Arrays.setAll(order, source);
    op(Op.VPERMPS, to, asRegister(table(order), to), from);
  }

  /** Returns an operand's own register, or loads it into the spare one. */
  Reg asRegister(Operand operand, Reg spare) {
    if (operand instanceof Reg register) {
      return register;
    }
    op(Op.LOAD, spare, operand);
    return spare;
  }

  /** Copies a register to another or to memory, unless that is where it is. */
  void move(Operand to, Reg from) {
    if (!to.equals(from)) {
      op(Op.STORE, to, from);
    }
  }

  /** The word in some memory in every lane, as a last operand; it may take the spare register. */
  Operand word(Mem word, Reg spare) {
    if (target.isWide()) {
      return new Broadcast(word);
    }
    op(Op.BROADCAST_32, spare, word);
    return spare;
  }

  /** Writes a body that may take any registers, since none of them holds a value. */
  void withAllRegisters(Runnable body) {
    int before = taken;
    taken = 1;
    body.run();
    hoisted.clear();
    taken = before;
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

  /** Likewise, given the word for each lane's number. */
  Reg inRegister(IntUnaryOperator word) {
    int[] words = new int[target.vectorWords()];
    Arrays.setAll(words, word);
    return inRegister(words);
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

  /** Loads a register of values as f32, in order: 8-bit integers, or floats of 16 or 32 bits. */
  void loadFloats(Reg to, Mem from, DType dtype) {
    switch (dtype) {
      case F32 -> op(Op.LOAD, to, from);
      case F16 -> op(Op.VCVTPH2PS, to, from);
      case BF16 -> {
        op(Op.VPMOVZXWD, to, from);
        shift(Op.VPSLLD, to, to, Short.SIZE);
      }
      default -> {
        op(dtype.isSigned() ? Op.VPMOVSXBD : Op.VPMOVZXBD, to, from);
        op(Op.VCVTDQ2PS, to, to);
      }
    }
  }

  /** Combines each of some registers with the word in some memory, using the scratch register. */
  void withWord(Op op, Reg[] to, Reg[] from, Mem word) {
    Operand each = word(word, scratch);
    for (int i = 0; i < to.length; i++) {
      op(op, to[i], from[i], each);
    }
  }

  /** Extracts the low (0) or high (1) nibble of each byte; {@code mask} is 0x0F in each byte. */
  void nibbles(Reg to, Reg from, int half, Operand mask) {
    if (half == 1) {
      shift(Op.VPSRLW, to, from, 4);
    }
    op(Op.VPAND, to, half == 1 ? to : from, mask);
  }

  /** Looks up the low nibbles of 16 bytes in a table, and then the high ones. It needs 512 bits. */
  void lookUpNibbles(Reg[] pair, Mem bytes, Reg table) {
    op(Op.VPMOVZXBD, pair[1], bytes);
    op(Op.VPERMPS, pair[0], pair[1], table);
    shift(Op.VPSRLD, pair[1], pair[1], 4);
    op(Op.VPERMPS, pair[1], pair[1], table);
  }

  /**
   * Flips the bits that are set in both {@code where} and the mask. It may overwrite the former.
   */
  void flip(Reg bits, Reg where, Operand mask) {
    if (target.isWide()) {
      op(Op.VPTERNLOGD, bits, where, mask, new Imm8(0xF0 ^ (0xCC & 0xAA)));
    } else {
      op(Op.VPAND, where, where, mask);
      op(Op.VPXOR, bits, bits, where);
    }
  }

  /** Hints at each cache line of a run of memory. */
  void prefetch(Mem start, int bytes) {
    for (int at = 0; at < bytes; at += LINE) {
      asm.prefetch(start.plus(at));
    }
  }

  /** Likewise for a run that may be in no cache, and is not needed soon. */
  void prefetchFar(Mem start, int bytes) {
    if (target.fetchesNear()) {
      prefetch(start, bytes);
      return;
    }
    for (int at = 0; at < bytes; at += LINE) {
      asm.prefetchFar(start.plus(at));
    }
  }

  /**
   * Adds neighbouring words. Each 128 bits of {@code a} become the two sums from {@code a} and then
   * the two from {@code b}.
   */
  void addPairs(Op add, Reg a, Reg b) {
    addPairs(add, a, a, b);
  }

  /** Likewise, into another register. */
  void addPairs(Op add, Reg to, Reg a, Reg b) {
    op(Op.VSHUFPS, scratch, a, b, new Imm8(0b11_01_11_01));
    op(Op.VSHUFPS, to, a, b, new Imm8(0b10_00_10_00));
    op(add, to, to, scratch);
  }

  /**
   * Sums the words of two or four vectors, in the same order for both counts. Word {@code i} of the
   * first vector becomes the sum of vector {@code i}.
   */
  void addUp(Op add, Reg[] vectors) {
    Reg total = vectors[0];
    addUpWithin128(add, vectors);
    swapHalves(scratch, total);
    op(add, total, total, scratch);
    if (target.isWide()) {
      op(Op.SHUFFLE_128, scratch, total, total, new Imm8(0b10_11_00_01));
      op(add, total, total, scratch);
    }
  }

  /** Likewise within each 128 bits. */
  void addUpWithin128(Op add, Reg[] vectors) {
    Reg total = vectors[0];
    addPairs(add, total, vectors[1]);
    if (vectors.length == 4) {
      addPairs(add, vectors[2], vectors[3]);
    }
    addPairs(add, total, vectors[vectors.length - 2]);
  }

  /**
   * Transposes the words of the first four registers within each 128 bits, and leaves the columns
   * in the order 0, 2, 1, 3.
   */
  void transposeFours(Reg[] rows, Reg spare) {
    Imm8 evens = new Imm8(0b10_00_10_00);
    Imm8 odds = new Imm8(0b11_01_11_01);
    op(Op.VSHUFPS, scratch, rows[0], rows[1], odds);
    op(Op.VSHUFPS, rows[0], rows[0], rows[1], evens);
    op(Op.VSHUFPS, spare, rows[2], rows[3], odds);
    op(Op.VSHUFPS, rows[2], rows[2], rows[3], evens);
    op(Op.VSHUFPS, rows[1], rows[0], rows[2], odds);
    op(Op.VSHUFPS, rows[0], rows[0], rows[2], evens);
    op(Op.VSHUFPS, rows[2], scratch, spare, evens);
    op(Op.VSHUFPS, rows[3], scratch, spare, odds);
  }

  /**
   * Transposes a square of words, or at 512 bits two of eight side by side. The array is left with
   * the register of each column, and the one that is then spare is returned.
   */
  Reg transpose(Reg[] rows, Reg spare) {
    for (int distance = 1; distance < rows.length; distance *= 2) {
      Op shuffle = distance < 4 ? Op.VSHUFPS : Op.SHUFFLE_128;
      boolean halves = shuffle == Op.SHUFFLE_128 && !target.isWide();
      for (int i = 0; i < rows.length; i++) {
        if ((i & distance) == 0) {
          // One register gets the even parts of both, words or 128 bits, and the other the odd
          // ones.
          Reg first = rows[i];
          Reg second = rows[i + distance];
          op(shuffle, spare, first, second, new Imm8(halves ? 0x20 : 0b10_00_10_00));
          op(shuffle, second, first, second, new Imm8(halves ? 0x31 : 0b11_01_11_01));
          rows[i] = spare;
          spare = first;
        }
      }
    }
    return spare;
  }

  void swapHalves(Reg to, Reg from) {
    op(Op.SHUFFLE_128, to, from, from, new Imm8(target.isWide() ? 0b01_00_11_10 : 1));
  }
}
