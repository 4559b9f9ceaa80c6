package io.github.narrowcast.tile;

/**
 * The operands of a block-scaled integer {@link Tile}, whose step is one group of elements along k.
 *
 * <p>A step of a row of A is {@link #aWords()} words: {@code group / 4} of signed bytes {@code x}
 * in -127..127, the float {@code xScale}, the int {@code -zero() * sum(x)}, and the float {@code
 * xScale * sum(x)}.
 *
 * <p>A step of a panel of B is {@link #bWords()} rows of {@code columns()} words: {@link
 * #codeWords()} rows of unsigned codes {@code u}, a row of float scales and, if {@code minimums}, a
 * row of float minimums. With 8 bits, byte {@code i} of row {@code w} is element {@code 4w + i}.
 * With 4 bits its low nibble is that element and its high nibble is element {@code 16 + 4w + i}.
 *
 * <p>A step adds {@code float(sum(x * (u - zero()))) * scale * xScale + minimum * xScale * sum(x)}
 * to a float of C. The integer sum is exact, and the float steps are the same for every row count.
 *
 * @param largest the greatest code
 * @param zero the code that stands for zero: 128 if codes take 8 bits
 * @param group the elements under one scale: 16 or 32
 * @param minimums whether groups have a minimum
 */
public record ScaledLayout(int largest, int zero, int group, boolean minimums) {
  /** Refuses a layout that has no loop. */
  public ScaledLayout {
    requireGroup(group);
    if (largest > Byte.MAX_VALUE && zero != 128) {
      throw new IllegalArgumentException("zero is " + zero + "; with 8-bit codes it must be 128");
    }
  }

  static void requireGroup(int group) {
    if (group != 16 && group != 32) {
      throw new IllegalArgumentException("group is " + group + "; it must be 16 or 32");
    }
  }

  /** {@return the width in which a code is stored: 4 or 8} */
  public int bits() {
    return largest < 16 && group == 32 ? 4 : 8;
  }

  /** {@return the words in a step of a row of A} */
  public int aWords() {
    return group / 4 + 3;
  }

  /** {@return the words of codes in a step of a column of B} */
  public int codeWords() {
    return group * bits() / 32;
  }

  /** {@return all the words in a step of a column of B} */
  public int bWords() {
    return codeWords() + (minimums ? 2 : 1);
  }
}
