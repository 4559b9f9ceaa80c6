package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;
import static io.github.narrowcast.x86.Assembler.RBX;
import static io.github.narrowcast.x86.Assembler.RCX;

import com.github.icedland.iced.x86.Code;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Reg;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/**
 * What the processor can run, and which registers the operating system saves.
 *
 * @param signature EAX of CPUID leaf 1
 * @param basic ECX of leaf 1
 * @param extendedB EBX of leaf 7
 * @param extendedC ECX of leaf 7
 * @param later EAX of leaf 7, subleaf 1
 * @param savedState XCR0, as XGETBV reads it
 */
record Cpu(int signature, int basic, int extendedB, int extendedC, int later, int savedState) {
  private static final int OSXSAVE = 1 << 27;
  private static final int FMA_AVX_F16C_OSXSAVE = 1 << 12 | 1 << 28 | 1 << 29 | OSXSAVE;
  private static final int AVX2 = 1 << 5;
  private static final int AVX512_F_DQ_BW_VL = 1 << 16 | 1 << 17 | 1 << 30 | 1 << 31;
  private static final int AVX512_VBMI = 1 << 1;
  private static final int AVX512_VNNI = 1 << 11;
  private static final int AVX_VNNI = 1 << 4;
  private static final int AVX512_BF16 = 1 << 5;
  private static final int YMM_STATE = 0b110;
  private static final int ZMM_STATE = 0b1110_0110;
  private static final int ZEN_5_FAMILY = 26;

  /** Asks the processor that this JVM runs on. */
  static Cpu probe() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment answers = arena.allocate(6 * Long.BYTES);
      NativeCode.call(NativeCode.install(probeCode()), answers.address());
      int[] words = answers.toArray(ValueLayout.JAVA_INT_UNALIGNED);
      return new Cpu(words[10], words[0], words[2], words[4], words[6], words[8]);
    }
  }

  /** Returns the best target that is no higher than the cap, or null if there is none. */
  @Nullable Target best(Level cap) {
    if (cap == Level.OFF
        || !has(basic, FMA_AVX_F16C_OSXSAVE)
        || !has(extendedB, AVX2)
        || !has(savedState, YMM_STATE)) {
      return null;
    }
    boolean evex =
        has(extendedB, AVX512_F_DQ_BW_VL)
            && has(extendedC, AVX512_VNNI)
            && has(savedState, ZMM_STATE);
    boolean vex = has(later, AVX_VNNI);
    boolean near = family() >= ZEN_5_FAMILY;
    if (evex && cap.atLeast(Level.AVX512_VNNI)) {
      boolean all = has(later, AVX512_BF16) && has(extendedC, AVX512_VBMI);
      return new Target(all ? cap : Level.AVX512_VNNI, true, near);
    }
    if ((vex || evex) && cap.atLeast(Level.AVX_VNNI)) {
      return new Target(Level.AVX_VNNI, !vex, near);
    }
    return new Target(Level.AVX2, false, near);
  }

  /** The extended field is zero unless the basic one is full. */
  int family() {
    return (signature >> 8 & 0xF) + (signature >> 20 & 0xFF);
  }

  private static boolean has(int register, int bits) {
    return (register & bits) == bits;
  }

  /** Stores each component as a long, skipping those that the processor cannot be asked for. */
  private static byte[] probeCode() {
    Assembler asm = new Assembler();
    Reg answers = asm.number(0);

    cpuid(asm, 1, 0);
    asm.store(answers.at(40), RAX);
    asm.store(answers.at(0), RCX);
    asm.and(RCX, OSXSAVE);
    int noXgetbv = asm.skipIf(RCX, Condition.EQUAL, 0);
    asm.move(RCX, 0);
    asm.emit(Code.XGETBV);
    asm.store(answers.at(32), RAX);
    asm.land(noXgetbv);

    cpuid(asm, 0, 0);
    int noLeaf = asm.skipIf(RAX, Condition.BELOW, 7);
    cpuid(asm, 7, 0);
    asm.store(answers.at(8), RBX);
    asm.store(answers.at(16), RCX);
    int noSubleaf = asm.skipIf(RAX, Condition.BELOW, 1);
    cpuid(asm, 7, 1);
    asm.store(answers.at(24), RAX);
    asm.land(noLeaf);
    asm.land(noSubleaf);
    return asm.finish();
  }

  private static void cpuid(Assembler asm, int leaf, int subleaf) {
    asm.move(RAX, leaf);
    asm.move(RCX, subleaf);
    asm.emit(Code.CPUID);
  }
}
