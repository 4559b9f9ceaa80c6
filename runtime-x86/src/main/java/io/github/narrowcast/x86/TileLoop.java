package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;

/**
 * The arguments that all tile routines take, and the addresses made of them.
 *
 * <p>The pointers are A, B and C. The numbers are the offset and the row stride of A, the offset of
 * B, the offset and the row stride of C, all in bytes, and then {@link #counts}.
 */
abstract class TileLoop {
  /**
   * How far ahead of the loads B is fetched: in rows of the panel, or for one row of A in bytes.
   */
  private static final int B_AHEAD = 8;

  private static final int B_FAR_AHEAD = 2048;

  /** An address reaches three rows from one register: at 0, 1 and 2 strides. */
  private static final int ROWS_PER_BASE = 3;

  /** The bits of the steps in {@link #counts}, and of the panels. */
  private static final int FIELD = 16;

  final Simd simd;
  final Assembler asm;
  final int rows;

  /** How many of the vectors across a panel are computed. */
  final int vectors;

  final boolean add;
  final Reg steps;

  private final Reg[] aBases;
  private final Reg aStride;
  private final Reg panel;
  private final Reg[] cBases;
  private final Reg cStride;

  TileLoop(Simd simd, int rows, int vectors, boolean add) {
    this.simd = simd;
    this.asm = simd.asm;
    this.rows = rows;
    this.vectors = vectors;
    this.add = add;
    aStride = asm.number(1);
    cStride = asm.number(4);
    steps = asm.number(5);
    aBases = bases(asm.number(0), asm.pointer(0), aStride);
    cBases = bases(asm.number(3), asm.pointer(2), cStride);
    panel = asm.number(2);
    asm.add(panel, asm.pointer(1));
  }

  /** Three numbers in one, as there are only six. The stride of the panels counts words. */
  static long counts(long steps, long panels, long panelStride) {
    return (panelStride << FIELD | panels) << FIELD | steps;
  }

  /** Runs before the first panel. */
  void start() {}

  /** Multiplies A by the current panel. */
  abstract void multiply();

  final void write() {
    Reg panelStride = steps;
    Reg allSteps = asm.takeField(panelStride, FIELD);
    Reg panels = asm.takeField(panelStride, FIELD);
    Mem stride = asm.locals();
    asm.store(stride, panelStride);
    Reg firstA = asm.register();
    Reg nextPanel = asm.register();
    asm.move(steps, allSteps);
    start();
    asm.move(firstA, aBases[0]);
    int loop = asm.loop();
    asm.move(RAX, stride);
    asm.address(nextPanel, panel.at(RAX, Integer.BYTES));
    asm.move(steps, allSteps);
    multiply();
    asm.move(panel, nextPanel);
    asm.subtract(aBases[0], firstA);
    for (int i = 1; i < aBases.length; i++) {
      asm.subtract(aBases[i], aBases[0]);
    }
    asm.move(aBases[0], firstA);
    for (Reg base : cBases) {
      asm.add(base, panelRowBytes());
    }
    asm.add(panels, -1);
    asm.repeatIf(loop, panels, Condition.NOT_BELOW, 1);
  }

  /** The stack memory that is left for others, which starts a cache line. */
  final Mem spareLocals() {
    return asm.locals().plus(Simd.LINE);
  }

  /** Makes the rows of A those in other memory. */
  final void moveA(Mem first, int stride) {
    asm.move(aStride, stride);
    for (int i = 0; i < aBases.length; i++) {
      asm.address(aBases[i], first.plus(i * ROWS_PER_BASE * stride));
    }
  }

  /** The vectors across a panel. */
  static int vectors(Target target) {
    return target.isWide() ? 4 : 2;
  }

  /** The words across a panel. */
  static int columns(Target target) {
    return vectors(target) * target.vectorWords();
  }

  private Reg[] bases(Reg offset, Mem array, Reg stride) {
    Reg[] bases = new Reg[Math.ceilDiv(rows, ROWS_PER_BASE)];
    bases[0] = offset;
    asm.add(offset, array);
    for (int i = 1; i < bases.length; i++) {
      bases[i] = asm.register();
      asm.address(bases[i], bases[i - 1].at(stride, 2));
      asm.add(bases[i], stride);
    }
    return bases;
  }

  private static Mem row(Reg[] bases, Reg stride, int row) {
    Reg base = bases[row / ROWS_PER_BASE];
    return row % ROWS_PER_BASE == 0 ? base.at(0) : base.at(stride, row % ROWS_PER_BASE);
  }

  /** A word of a row of A, counted from the current step. */
  final Mem a(int row, int word) {
    return row(aBases, aStride, row).plus(word * Integer.BYTES);
  }

  /** A vector of a row of the panel, counted from the current step. */
  final Mem b(int word, int vector) {
    return panel.at(word * panelRowBytes() + vector * simd.target.vectorBytes());
  }

  final Mem c(int row, int vector) {
    return row(cBases, cStride, row).plus(vector * simd.target.vectorBytes());
  }

  final void prefetchB(int word) {
    int bytes = vectors * simd.target.vectorBytes();
    if (rows > 1) {
      simd.prefetch(b(word + B_AHEAD, 0), bytes);
      return;
    }
    // One row reads each panel once, from far away; the second-level cache takes more misses at a
    // time.
    simd.prefetchFar(b(word, 0).plus(B_FAR_AHEAD), bytes);
  }

  /** Fetches the part of C that lies under the next panel, which the next call usually wants. */
  final void prefetchNextC() {
    for (int r = 0; r < rows; r++) {
      simd.prefetch(c(r, 0).plus(panelRowBytes() + Simd.LINE - 1), panelRowBytes());
    }
  }

  /** Moves past some steps, each of so many words in a row of A and in a column of B. */
  final void advance(int count, int aWords, int bWords) {
    for (Reg base : aBases) {
      asm.add(base, count * aWords * Integer.BYTES);
    }
    asm.add(panel, count * bWords * panelRowBytes());
    asm.add(steps, -count);
  }

  private int panelRowBytes() {
    return vectors(simd.target) * simd.target.vectorBytes();
  }
}
