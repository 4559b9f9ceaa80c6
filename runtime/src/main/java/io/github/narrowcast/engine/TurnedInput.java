package io.github.narrowcast.engine;

/**
 * Stands in for the input of a conversion if that lies across the output's rows. It holds a piece
 * at a time, transposed, so that each cache line is read once and loops find their elements side by
 * side.
 */
final class TurnedInput implements AutoCloseable {
  static final int ROWS = 32;

  /** Whole blocks of every format. */
  static final int COLUMNS = 256;

  /** Keeps the rows of a piece in different cache sets. */
  private static final int PITCH = COLUMNS + 16;

  private final Worker worker;
  private final Scratch elements = new Scratch();

  @SuppressWarnings("NullAway.Init") // Set by open.
  private Binding stored;

  private long base;

  @SuppressWarnings("NullAway.Init")
  private Binding piece;

  TurnedInput(Worker worker) {
    this.worker = worker;
  }

  /** Whether it is faster than gathering each of so many rows. */
  static boolean pays(Worker worker, int rows) {
    Operand input = worker.a;
    return rows >= 4
        && input.slot().format == null
        && !input.slot().isNibbles()
        && input.liesAcross(worker.grid.mAxis, worker.grid.nAxis);
  }

  /** Takes the place of the worker's input until it is closed. */
  TurnedInput open() {
    Cursor input = worker.a.data;
    stored = input.binding;
    base = input.base;
    if (piece == null) {
      piece = new Binding(stored.slot);
    }
    piece.slot = stored.slot;
    piece.setArray(elements.array(stored.slot.dtype, ROWS * PITCH));
    piece.strides[worker.grid.mAxis] = PITCH;
    piece.strides[worker.grid.nAxis] = 1;
    input.binding = piece;
    return this;
  }

  /** Moves to a piece, whose elements keep their positions. */
  void load(long row, int rows, long column, int columns) {
    long stride = stored.strides[worker.grid.nAxis];
    long first = base + row + column * stride;
    Object slab = worker.raw.array(stored.slot.dtype, COLUMNS * ROWS);
    int together = stride == rows ? columns : 1;
    for (int j = 0; j < columns; j += together) {
      Elements.readUnits(stored, first + j * stride, together * rows, slab, j * rows);
    }
    if (slab instanceof float[] floats) {
      float[] out = (float[]) piece.memory;
      Slabs.transpose(
          worker,
          floats,
          /* pitch= */ rows,
          /* rows= */ columns,
          /* words= */ rows,
          out,
          0,
          /* width= */ PITCH);
    } else {
      for (int r = 0; r < rows; r++) {
        Strided.copy(stored.slot.dtype, slab, r, rows, piece.memory, (long) r * PITCH, 1, columns);
      }
    }
    worker.a.data.base = -(row * PITCH + column);
  }

  @Override
  public void close() {
    worker.a.data.binding = stored;
    worker.a.data.base = base;
  }
}
