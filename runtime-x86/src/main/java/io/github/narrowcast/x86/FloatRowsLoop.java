package io.github.narrowcast.x86;

import static io.github.narrowcast.x86.Assembler.RAX;

import io.github.narrowcast.DType;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.x86.Assembler.Condition;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes the row products of a {@link RowLayout.Floats}. Every value is widened to f32. */
final class FloatRowsLoop extends RowsLoop {
  /** The elements in a step of a row's rest, where that is not read as a tail. */
  private static final int SHORT_STEP = 32;

  private final RowLayout.Floats layout;
  private final DType dtype;
  private final Reg factor;
  private final FloatTerms adder;
  private final Widener widener;
  private final CopiedTails copies;
  private final @Nullable RowSides sides;
  private final @Nullable RowKeeper keeper;

  /** The group of each word, if a register spans two. */
  private final @Nullable Reg groups;

  /** By row, for those that are widened together. */
  private final Reg[][] values;

  /** By vector, then the squares; and by row. */
  private final Reg[][] sums;

  FloatRowsLoop(Simd simd, RowLayout.Floats layout, int vectors, boolean keeps) {
    super(simd, vectors);
    this.layout = layout;
    keeper = keeps ? new RowKeeper(simd, list.end().plus(RowTail.LOCALS + Long.BYTES)) : null;
    dtype = layout.storage();
    factor = simd.vector();
    adder = new FloatTerms(simd, layout.metric(), factor);
    int results = vectors + FloatTerms.squares(layout.metric());
    widener =
        new Widener(this, dtype, results, factor, list.end().plus(RowTail.LOCALS + Simd.LINE));
    copies = new CopiedTails(this, list.end().plus(RowTail.LOCALS + Simd.LINE + Widener.LOCALS));
    sides = layout.group() > 0 ? new RowSides(simd, list, layout) : null;
    groups =
        sides != null && widener.table != null && layout.group() == 16 ? sides.groupsOf(8) : null;

    // With 16 registers, four rows that take turns at widening hide the wait for a sum.
    int held = keeps && !simd.target.isWide() ? 2 : batch(results + widener.registers());
    values = simd.vectors(held, widener.registers());
    int batch = keeps || simd.target.isWide() ? held : batch(results);
    sums = simd.vectors(results, batch);
  }

  /** The most vectors whose sums fit in the registers. */
  static int maxVectors(Target target, RowLayout.Floats layout) {
    return Widener.mostSums(target, layout.storage()) - FloatTerms.squares(layout.metric());
  }

  void write(boolean streams) {
    write(sums, streams);
  }

  @Override
  void start() {
    if (sides != null) {
      sides.start();
    } else if (layout.scalesTerms()) {
      asm.move(termScales(), asm.pointer(4));
    }
  }

  @Override
  void step(Reg[] rows, boolean inTail) {
    multiply(rows, Float.SIZE / dtype.bits(), inTail, /* trims= */ false);
  }

  @Override
  void rest(Reg[] rows) {
    if (!layout.hasScales() && Widener.readsTails(dtype)) {
      super.rest(rows);
      return;
    }
    int bytes = (int) dtype.byteSize(SHORT_STEP);
    int parts = SHORT_STEP / simd.target.vectorWords();
    boolean isShort = bytes < simd.target.vectorBytes();
    asm.move(RAX, list.bytes);
    asm.and(RAX, bytes - 1);
    int isEven = asm.skipIf(RAX, Condition.EQUAL, 0);
    copies.copy(rows, factor);
    int loop = asm.loop();
    if (layout.hasScales()) {
      copies.markStep();
    }
    multiply(rows, parts, isShort, layout.hasScales());
    asm.add(offset, bytes);
    asm.repeatIf(loop, offset, Condition.BELOW, list.bytes);
    asm.land(isEven);
    if (isShort) {
      list.rounds(offset, bytes, () -> multiply(rows, parts, true, /* trims= */ false));
    }
  }

  /**
   * Adds the first parts, a register of floats each, of what lies at the offset.
   *
   * @param trims whether to clear the values past a row's end, which its sides would make anything
   */
  private void multiply(Reg[] rows, int parts, boolean inTail, boolean trims) {
    widener.stage(rows, inTail, values);
    for (int part = 0; part < parts; part += widener.parts()) {
      widener.choose(part);
      if (sides != null) {
        sides.firstRow(offset);
      }
      for (int first = 0; first < rows.length; first += values.length) {
        for (int r = 0; r < values.length; r++) {
          widen(values[r], rows[first + r], part, inTail);
          for (int i = 0; trims && i < widener.parts(); i++) {
            simd.op(Op.VPAND, values[r][i], values[r][i], copies.marks((part + i) / planes()));
          }
        }
        for (int i = 0; i < widener.parts(); i++) {
          multiply(first, part + i);
        }
      }
    }
  }

  /** Adds one part of the widened rows, which are those of the batch from {@code first} on. */
  private void multiply(int first, int part) {
    int held = part % widener.parts();
    if (keeper != null) {
      Mem step = keeper.placeOf(x).plus(offset, Float.SIZE / dtype.bits());
      keeper.store(step.plus(part * simd.target.vectorBytes()), values, held);
    }
    adder.add(sums, first, values, held, v -> terms(x, v, part));
  }

  /** The floats of a vector that meet a part of the rows. */
  private Mem terms(Reg first, int vector, int part) {
    int planes = planes();
    return like(first, vector, part % planes, Float.SIZE / dtype.bits() / planes)
        .plus(part / planes * simd.target.vectorBytes());
  }

  private int planes() {
    return layout.splits() ? 2 : 1;
  }

  private Reg termScales() {
    return asm.number(1);
  }

  private void widen(Reg[] to, Reg row, int part, boolean inTail) {
    if (sides != null) {
      widenScaled(sides, to, row, part, inTail);
      sides.nextRow();
      return;
    }
    widener.widen(to, row, part, inTail);
    for (int i = 0; layout.scalesTerms() && i < widener.parts(); i++) {
      Mem scales = terms(termScales(), 0, part + i);
      if (layout.zeros()) {
        simd.op(Op.VSUBPS, to[i], to[i], scales.plus(RowLayout.ZEROS * Float.BYTES));
      }
      simd.op(Op.VMULPS, to[i], to[i], scales);
    }
  }

  private void widenScaled(RowSides sides, Reg[] pair, Reg row, int part, boolean inTail) {
    if (widener.table != null && groups == null) {
      scale(sides, new Reg[] {factor}, new Reg[] {widener.table}, group(part));
      simd.lookUpNibbles(pair, quarter(row, part / 2), factor);
      return;
    }
    widener.widen(pair, row, part, inTail);
    if (groups == null) {
      int together = Math.min(widener.parts(), layout.group() / simd.target.vectorWords());
      for (int i = 0; i < widener.parts(); i += together) {
        Reg[] group = Arrays.copyOfRange(pair, i, i + together);
        scale(sides, group, group, group(part + i));
      }
      return;
    }
    if (layout.zeros()) {
      sides.spread(factor, groups, sides.zero(group(part)), 2);
      simd.op(Op.VSUBPS, pair[0], pair[0], factor);
      simd.op(Op.VSUBPS, pair[1], pair[1], factor);
    }
    sides.spread(factor, groups, sides.scale(group(part)), 2);
    simd.op(Op.VMULPS, pair[0], pair[0], factor);
    simd.op(Op.VMULPS, pair[1], pair[1], factor);
  }

  /** The group in which a part starts. */
  private int group(int part) {
    return part * simd.target.vectorWords() / layout.group();
  }

  private void scale(RowSides sides, Reg[] to, Reg[] codes, int group) {
    if (layout.zeros()) {
      simd.withWord(Op.VSUBPS, to, codes, sides.zero(group));
    }
    simd.withWord(Op.VMULPS, to, layout.zeros() ? to : codes, sides.scale(group));
  }

  @Override
  void finish() {
    storeEach(Op.VADDPS, sums);
    if (sides != null) {
      sides.nextBatch(sums[0].length);
    }
    if (keeper != null) {
      keeper.nextBatch(values.length);
    }
  }
}
