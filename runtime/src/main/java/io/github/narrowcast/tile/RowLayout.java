package io.github.narrowcast.tile;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Metric;
import io.github.narrowcast.Storage;
import org.jspecify.annotations.Nullable;

/**
 * The operands of some {@link RowProducts}. Where a vector is <em>split</em>, its even elements are
 * in its first plane and its odd ones in the second.
 */
public sealed interface RowLayout {
  /** The most elements in a row that meets Q8_0 codes. */
  int QUANTIZED_COUNT = 8192;

  /** Where a vector of Q8_0 codes has its float scale for each group of the rows. */
  int X_SCALES = 3200;

  /** The most elements in a row that meets floats or ints. */
  int FLOAT_COUNT = 4096;

  /** The most groups with separate scales in a call, counting its rows up to a multiple of four. */
  int MAX_GROUPS = 4096;

  /** Where the zero points start in the sides, and half the length of those. */
  int ZEROS = RowProducts.PITCH;

  /**
   * {@return the words that the sides of a call need} Against a format they are room for the loop's
   * own use, such as four copies of each vector's codes.
   *
   * @param count the elements in a row
   */
  default int sideWords(int count) {
    return storage() instanceof Format
        ? RowProducts.MAX_VECTORS * count + 16
        : hasScales() ? 2 * ZEROS : 0;
  }

  /**
   * {@return the elements under one separate scale, or 0} The sides of a call hold a float scale
   * for each group of each row, back to back; the last group of a row may be short.
   */
  default int group() {
    return 0;
  }

  /**
   * {@return whether all rows share their scales, one for each element} The sides of a call hold
   * them as a vector would.
   */
  default boolean scalesTerms() {
    return false;
  }

  /** {@return whether there are separate scales, of either kind} */
  default boolean hasScales() {
    return group() > 0 || scalesTerms();
  }

  /** {@return whether the sides also hold a float zero point, {@link #ZEROS} past each scale} */
  default boolean zeros() {
    return false;
  }

  /** {@return whether a vector is split} */
  default boolean splits() {
    return storage() instanceof DType dtype && (dtype == DType.BF16 || dtype.bits() == 4);
  }

  /** {@return how the rows are stored} */
  Storage storage();

  /** {@return the most elements in a row} */
  int maxCount();

  private static void require(boolean legal, String name, Object value) {
    if (!legal) {
      throw new IllegalArgumentException(name + " is " + value + ", which has no loop");
    }
  }

  /** What is summed beside the products; each constant includes those before it. */
  enum Moments {
    /** Nothing. */
    PRODUCTS,
    /** Each row's codes. */
    SUMS,
    /** Their squares. */
    SQUARES
  }

  /** Which codes of 8 bits give right products. */
  enum Span {
    /** All. */
    FULL,
    /** Those within 64 of the middle of their range, which is faster without VNNI. */
    HALF,
    /** Likewise, and the call sets the word at {@link RowProducts#OUTSIDE} if it meets others. */
    CHECKED_HALF
  }

  /**
   * Bytes against integer codes plus {@link #lift}, into wrapping ints. For 4-bit codes the vector
   * is split.
   *
   * @param storage I4, U4, I8 or U8
   * @param unsignedX whether the vector is unsigned, which needs 8-bit codes and only products
   * @param moments what is summed
   * @param span less than all only for 8-bit codes, and without squares
   */
  record Bytes(DType storage, boolean unsignedX, Moments moments, Span span) implements RowLayout {
    /** Refuses a layout that has no loop. */
    public Bytes {
      require(storage.isInteger() && storage.bits() <= 8, "storage", storage);
      require(
          !unsignedX || (storage.bits() == 8 && moments == Moments.PRODUCTS), "unsignedX", true);
      require(
          span == Span.FULL || (storage.bits() == 8 && moments != Moments.SQUARES), "span", span);
    }

    /** A layout for all codes. */
    public Bytes(DType storage, boolean unsignedX, Moments moments) {
      this(storage, unsignedX, moments, Span.FULL);
    }

    /** {@return the layout for rows that an earlier call has read, which gives only products} */
    public Bytes again() {
      return new Bytes(storage, unsignedX, Moments.PRODUCTS, span == Span.FULL ? span : Span.HALF);
    }

    @Override
    public int maxCount() {
      return 16384;
    }

    /** {@return what is added to each code, to make it signed just when the vector is not} */
    public int lift() {
      return (int) -storage.min() - (unsignedX ? 128 : span == Span.FULL ? 0 : 64);
    }
  }

  /**
   * Shorts against integers, or ints against I32, into wrapping ints.
   *
   * @param storage I8, U8, I16 or I32; for {@link ColumnProducts} also I4 or U4
   * @param distances whether the terms are squared differences, each of which must fit a short.
   *     Only {@link ColumnProducts} have those.
   */
  record Ints(DType storage, boolean distances) implements RowLayout {
    /** Refuses a layout that has no loop. */
    public Ints {
      require(storage.isInteger() && Integer.bitCount(storage.bits()) == 1, "storage", storage);
    }

    /** The layout of products. */
    public Ints(DType storage) {
      this(storage, false);
    }

    @Override
    public int maxCount() {
      return storage == DType.I32 ? FLOAT_COUNT : 2 * FLOAT_COUNT;
    }
  }

  /**
   * Floats against values of any dtype, each {@code (code - zero) * scale} rounded to f32. For BF16
   * and 4-bit codes the vector is split.
   *
   * @param storage F32, a 16-bit float, or a dtype of 4 or 8 bits
   * @param metric null for products; a cosine also sums the squares of each row
   * @param group 0; or with at most 8 bits, a power of two from 16
   * @param scalesTerms whether there are scales all the same, for at most 8 bits without groups
   * @param zeros whether scales come with zero points
   */
  record Floats(
      DType storage, @Nullable Metric metric, int group, boolean scalesTerms, boolean zeros)
      implements RowLayout {
    /** Refuses a layout that has no loop. */
    public Floats {
      require(takes(storage), "storage", storage);
      require(!scalesTerms || (group == 0 && storage.bits() <= 8), "scalesTerms", true);
      require(
          group == 0
              ? !zeros || scalesTerms
              : storage.bits() <= 8 && group >= 16 && Integer.bitCount(group) == 1,
          "group",
          group);
    }

    /** A layout without scales. */
    public Floats(DType storage, @Nullable Metric metric) {
      this(storage, metric, 0, /* scalesTerms= */ false, /* zeros= */ false);
    }

    @Override
    public int maxCount() {
      return FLOAT_COUNT;
    }

    /** {@return whether there is a layout for a dtype} */
    public static boolean takes(DType dtype) {
      return dtype.isInteger() ? dtype.bits() == 4 || dtype.bits() == 8 : dtype != DType.E8M0;
    }
  }

  /**
   * Floats against floats, each product rounded and then added in order. A sum goes on from what
   * the results hold.
   *
   * @param storage F32, BF16 or F16
   */
  record Sequential(DType storage) implements RowLayout {
    /** Refuses a layout that has no loop. */
    public Sequential {
      require(takes(storage), "storage", storage);
    }

    @Override
    public int maxCount() {
      return FLOAT_COUNT;
    }

    @Override
    public boolean splits() {
      return false;
    }

    /** {@return whether there is a layout for a dtype} */
    public static boolean takes(DType dtype) {
      return !dtype.isInteger() && dtype.bits() >= 16;
    }
  }

  /**
   * Floats against the f32 values of the blocks of a format.
   *
   * @param storage the format
   * @param metric as for {@link Floats}
   */
  record FloatBlocks(Format storage, @Nullable Metric metric) implements RowLayout {
    @Override
    public int maxCount() {
      return FLOAT_COUNT;
    }
  }

  /**
   * Floats against the values that a call of {@link RowProducts#keeping} left. The count is that
   * call's, rounded up to the granule, and the sums have the bits that it would give them.
   *
   * @param splits whether that call's vectors were split
   */
  record Kept(boolean splits) implements RowLayout {
    /** The most rows that are kept, which stay in the second-level cache. */
    public static final int MAX_ROWS = 32;

    /** The most elements in each. */
    public static final int MAX_COUNT = 1024;

    /** The words between two of them. */
    public static final int PITCH = MAX_COUNT + 16;

    /** The words from the first of them to the first vector of the call that keeps them. */
    public static final int WORDS = MAX_ROWS * PITCH;

    @Override
    public Storage storage() {
      return DType.F32;
    }

    @Override
    public int maxCount() {
      return MAX_COUNT;
    }
  }

  /**
   * Q8_0 codes against codes with separate scales, into floats. For 4-bit codes the vector is
   * split. A term is {@code x * xScale * (code - zero) * scale}, where an F4E2M1 code is doubled,
   * and every code has {@link #lift} added.
   *
   * <p>A zero point is the float at {@link #X_ZERO} of the vector, plus any of the group's own.
   *
   * @param storage I4, U4, F4E2M1 or I8
   * @param group the elements under one scale: 16, 32 or {@link #LONG}
   * @param zeros whether groups have zero points of their own
   */
  record Scaled(DType storage, int group, boolean zeros) implements RowLayout {
    /** A group that no register straddles. */
    public static final int LONG = 128;

    /** Where a vector has the zero point that all groups share. */
    public static final int X_ZERO = X_SCALES - 1;

    /** The most vectors in a call. The loop keeps notes on each in the sides. */
    public static final int MAX_VECTORS = 4;

    /** The planes in the notes on a vector. */
    public static final int NOTE_PLANES = 5;

    /** The words in a plane, which keep neighbours in different cache sets. */
    public static final int NOTE_WORDS = QUANTIZED_COUNT / 4 + 208;

    /** Refuses a layout that has no loop. */
    public Scaled {
      require(storage.bits() == 4 || storage == DType.I8, "storage", storage);
      require(group == 16 || group == 32 || group == LONG, "group", group);
    }

    @Override
    public int sideWords(int count) {
      return 2 * ZEROS + MAX_VECTORS * NOTE_PLANES * NOTE_WORDS;
    }

    /** {@return the elements under one of a vector's scales} */
    public int xGroup() {
      return Math.min(group, 32);
    }

    /** {@return what makes the codes unsigned} */
    public int lift() {
      return storage == DType.F4E2M1 ? BlockLayout.F4_ZERO : (int) -storage.min();
    }

    @Override
    public int maxCount() {
      return QUANTIZED_COUNT;
    }
  }

  /**
   * Q8_0 codes, in -127..127, against the blocks of a format, into floats. A group adds {@code
   * float(sum(x * code)) * xScale * scale + minimum * xScale * sum(x)}.
   *
   * @param storage the format
   */
  record Blocks(Format storage) implements RowLayout {

    /** Where a vector has the int {@code -unsignedZero * sum(x)} of each group. */
    public static final int X_CORRECTIONS = RowProducts.PLANE;

    /** Where it has the float {@code xScale * sum(x)}. */
    public static final int X_SUMS = X_CORRECTIONS + QUANTIZED_COUNT / 16 + 16;

    @Override
    public int maxCount() {
      return QUANTIZED_COUNT;
    }
  }
}
