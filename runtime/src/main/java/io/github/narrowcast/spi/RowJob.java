package io.github.narrowcast.spi;

/** The operands of a {@link RowLoop}. Per-row arrays are filled to a multiple of four rows. */
public final class RowJob {
  /** A product streams only if one input has at most this many rows. */
  public static final int FEW_ROWS = 8;

  /** The most rows in a job. */
  public static final int MAX_ROWS = 512;

  /** The most elements in a row of a job. Longer rows are summed in pieces of this length. */
  public static final int MAX_COUNT = 16384;

  private static final float[] NONE = {};

  /** The array that holds the vector. */
  public Object x = NONE;

  /** Where the vector starts: at entry 0, or at each row's entry if every row has its own. */
  public final long[] xStarts = new long[MAX_ROWS];

  /** The zero points of an integer vector, indexed likewise. */
  public final float[] xZeros = new float[MAX_ROWS];

  /** The memory that holds the rows. */
  public Object w = NONE;

  /** Where each row starts; in bytes for a block format. */
  public final long[] wStarts = new long[MAX_ROWS];

  /** The zero points of integer rows. */
  public final float[] wZeros = new float[MAX_ROWS];

  /**
   * The scale of each group of each row, where scales are separate; rows are {@link #groups} apart.
   */
  public float[] scales = NONE;

  /** The zero point of each group, likewise. */
  public float[] zeros = NONE;

  /** The distance between rows of scales. */
  public int groups;

  /** How many rows there are. */
  public int rows;

  /** How many elements a row has. */
  public int count;

  /** A run with one sum per row. */
  public float[] sums = NONE;

  /** Where that run starts. */
  public int at;

  /** For a cosine: the squared norms of the rows, then of the vector, follow at this distance. */
  public int plane;

  /** Room for the lanes of four rows' sums, and of their norms, on their way to {@link Folds}. */
  public final float[] lanes = new float[3 * 4 * 16];

  /** Room for a vector of small integers split into 16-bit lanes, and for a correction to each. */
  public final short[] fields = new short[2 * MAX_COUNT];

  /** Room for a vector of floats with each 32 split into the even ones and the odd ones. */
  public final float[] halves = new float[MAX_COUNT];

  /** Makes an empty job. */
  public RowJob() {}

  /** Lets go of the caller's memory. */
  public void release() {
    x = NONE;
    w = NONE;
  }
}
