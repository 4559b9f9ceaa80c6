package io.github.narrowcast.x86;

import io.github.narrowcast.DType;
import io.github.narrowcast.Metric;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.RowProducts;
import io.github.narrowcast.x86.Operand.Mem;
import io.github.narrowcast.x86.Operand.Reg;
import org.jspecify.annotations.Nullable;

/** Writes the row products of a {@link RowLayout.Floats}. Every value is widened to f32. */
final class FloatRowsLoop extends RowsLoop {
  private final RowLayout.Floats layout;
  private final DType dtype;
  private final Reg factor;
  private final Widener widener;
  private final @Nullable RowSides sides;

  /** The elements that a register of floats spans, with the ones that it skips. */
  private final int span;

  /** The group of each word, if a register spans two. */
  private final @Nullable Reg groups;

  /** By row. */
  private final Reg[] values;

  private final Reg[] kept;

  /** By vector, then the squares; and by row. */
  private final Reg[][] sums;

  FloatRowsLoop(Simd simd, RowLayout.Floats layout, int vectors) {
    super(simd, vectors);
    this.layout = layout;
    dtype = layout.storage();
    factor = simd.vector();
    widener = new Widener(this, dtype, factor);
    sides = layout.group() > 0 ? new RowSides(simd, list, layout) : null;
    span = simd.target.vectorWords() * (layout.splits() ? 2 : 1);
    groups = sides != null && span > layout.group() ? sides.groupsOf(layout.group() / 2) : null;
    int results = vectors + squares(layout);
    int batch = batch(results + stages(dtype));
    values = simd.vectors(batch);
    sums = simd.vectors(results, batch);
    Reg[] keepers = keepers(batch, dtype == DType.BF16 || Widener.keeps(dtype));
    kept = keepers.length > 0 ? keepers : values;
  }

  /** The most vectors whose sums fit in the registers. */
  static int maxVectors(Target target, RowLayout.Floats layout) {
    return (target.isWide() ? 7 : 6) - squares(layout) - stages(layout.storage());
  }

  static int granule(Target target, RowLayout.Floats layout) {
    return readsTails(target, layout)
        ? 1
        : (int) layout.storage().length((long) target.vectorBytes());
  }

  /**
   * AVX2 reads a tail by overlapping, which would multiply an infinity in x by zero. Likewise the
   * scales past a row's end may be infinite.
   */
  private static boolean readsTails(Target target, RowLayout.Floats layout) {
    return target.isWide() && layout.group() == 0 && Widener.readsTails(layout.storage());
  }

  private static int squares(RowLayout.Floats layout) {
    return layout.metric() == null || layout.metric() == Metric.SQUARED_L2 ? 0 : 1;
  }

  private static int stages(DType dtype) {
    return Widener.keeps(dtype) ? 2 : 1;
  }

  void write(boolean streams) {
    write(sums, streams);
  }

  @Override
  void start() {
    if (sides != null) {
      sides.start();
    }
  }

  @Override
  void step(Reg[] rows, boolean inTail) {
    if (inTail && !readsTails(simd.target, layout)) {
      return;
    }
    int planes = layout.splits() ? 2 : 1;
    int parts = Float.SIZE / dtype.bits();
    for (int part = 0; part < parts; part++) {
      widen(rows, part, part / planes, inTail);
      for (int v = 0; v < vectors; v++) {
        Mem from = x(v, part % planes, parts / planes);
        simd.op(Op.LOAD, factor, from.plus(part / planes * simd.target.vectorBytes()));
        for (int r = 0; r < rows.length; r++) {
          accumulate(sums[v][r], values[r]);
        }
      }
    }
  }

  /** Leaves a part of each row, which follows so many others in its plane, in the values. */
  private void widen(Reg[] rows, int part, int before, boolean inTail) {
    if (sides != null) {
      sides.firstRow(offset);
    }
    for (int r = 0; r < rows.length; r++) {
      widener.widen(values[r], kept[r], rows[r], part, inTail);
      if (sides != null) {
        int later = before * span / layout.group();
        if (layout.zeros()) {
          apply(sides, Op.VSUBPS, values[r], sides.zero(later));
        }
        apply(sides, Op.VMULPS, values[r], sides.scale(later));
        sides.nextRow();
      }
      if (sums.length > vectors) {
        simd.op(Op.VFMADD231PS, sums[vectors][r], values[r], values[r]);
      }
    }
  }

  private void apply(RowSides sides, Op op, Reg value, Mem side) {
    if (groups == null) {
      simd.op(Op.VBROADCASTSS, simd.scratch, side);
    } else {
      sides.spread(simd.scratch, groups, side, 2);
    }
    simd.op(op, value, value, simd.scratch);
  }

  private void accumulate(Reg sum, Reg value) {
    if (layout.metric() == Metric.SQUARED_L2) {
      simd.op(Op.VSUBPS, simd.scratch, factor, value);
      simd.op(Op.VFMADD231PS, sum, simd.scratch, simd.scratch);
    } else {
      simd.op(Op.VFMADD231PS, sum, factor, value);
    }
  }

  @Override
  void finish() {
    for (int i = 0; i < sums.length; i++) {
      simd.addUp(Op.VADDPS, sums[i]);
      store(i < vectors ? place(i) : RowProducts.SQUARES, sums[i]);
    }
    if (sides != null) {
      sides.nextBatch(values.length);
    }
  }
}
