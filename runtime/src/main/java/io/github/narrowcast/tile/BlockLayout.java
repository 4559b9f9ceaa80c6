package io.github.narrowcast.tile;

import io.github.narrowcast.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Where a block format keeps its bits. A group's scale is the block's factor times the group's own
 * small integer, if it has one, and likewise its minimum.
 *
 * @param format the format
 * @param pieces the fields of the codes of each stretch of equal length, lowest bits first
 * @param zero what is subtracted from a code
 * @param factor the byte offset of the block's factor: an f16, or with {@code f4} an E8M0
 * @param scales the fields of each group's integer scale, or one empty list for a single group
 * @param minimumFactor the byte offset of the f16 for minimums, or -1
 * @param minimums the fields of each group's integer minimum, which is subtracted
 * @param f4 whether codes are F4E2M1, which are doubled to make them integers
 */
public record BlockLayout(
    Format format,
    List<List<Field>> pieces,
    int zero,
    int factor,
    List<List<Field>> scales,
    int minimumFactor,
    List<List<Field>> minimums,
    boolean f4) {

  /**
   * Some bits of a byte; eight of them are signed. In a piece, each element has the next byte.
   *
   * @param offset the byte, counted from the start of the block
   * @param shift the lowest of the bits
   * @param bits how many
   */
  public record Field(int offset, int shift, int bits) {}

  /** The largest doubled F4E2M1 value. */
  public static final int F4_ZERO = 12;

  private static final List<List<Field>> SINGLE = List.of(List.of());

  /** {@return the layout of a format} */
  public static BlockLayout of(Format format) {
    return switch (format) {
      case Q8_0 ->
          new BlockLayout(
              format,
              each(2, half -> List.of(new Field(2 + 16 * half, 0, 8))),
              0,
              0,
              SINGLE,
              -1,
              SINGLE,
              false);
      case Q4_0 -> new BlockLayout(format, halves(2), 8, 0, SINGLE, -1, SINGLE, false);
      case Q4_1 -> new BlockLayout(format, halves(4), 0, 0, SINGLE, 2, SINGLE, false);
      case MXFP4 -> new BlockLayout(format, halves(1), 0, 0, SINGLE, -1, SINGLE, true);
      case Q4_K -> sixBitScales(format, g -> List.of(nibble(16, g)));
      case Q5_K -> sixBitScales(format, g -> List.of(nibble(48, g), new Field(16, g, 1)));
      case Q6_K ->
          new BlockLayout(
              format,
              each(
                  8,
                  p ->
                      List.of(
                          new Field(64 * (p / 4) + 32 * (p % 2), 4 * (p % 4 / 2), 4),
                          new Field(128 + 32 * (p / 4), 2 * (p % 4), 2))),
              32,
              208,
              each(16, g -> List.of(new Field(192 + g, 0, 8))),
              -1,
              SINGLE,
              false);
    };
  }

  private static List<List<Field>> each(int count, IntFunction<List<Field>> fields) {
    return IntStream.range(0, count).mapToObj(fields).toList();
  }

  private static List<List<Field>> halves(int offset) {
    return each(2, half -> List.of(new Field(offset, 4 * half, 4)));
  }

  private static Field nibble(int offset, int group) {
    return new Field(offset + 32 * (group / 2), 4 * (group % 2), 4);
  }

  private static BlockLayout sixBitScales(Format format, IntFunction<List<Field>> codes) {
    return new BlockLayout(
        format,
        each(8, codes),
        0,
        0,
        each(8, g -> sixBits(g, 0)),
        2,
        each(8, g -> sixBits(g, 4)),
        false);
  }

  /** Twelve bytes from offset 4 hold eight scales ({@code part} 0) and eight minimums (4). */
  private static List<Field> sixBits(int group, int part) {
    return group < 4
        ? List.of(new Field(4 + group + part, 0, 6))
        : List.of(new Field(8 + group, part, 4), new Field(group + part, 6, 2));
  }

  /** {@return the elements in a piece} */
  public int pieceLength() {
    return format.blockLength() / pieces.size();
  }

  /** {@return the fields of an element's code} Both count from the start of a run of blocks. */
  public List<Field> fields(int element) {
    int inBlock = element % format.blockLength();
    int start = element / format.blockLength() * format.blockBytes() + inBlock % pieceLength();
    List<Field> fields = new ArrayList<>();
    for (Field field : pieces.get(inBlock / pieceLength())) {
      fields.add(new Field(start + field.offset(), field.shift(), field.bits()));
    }
    return fields;
  }

  /** {@return the elements under one scale} */
  public int group() {
    return format.blockLength() / scales.size();
  }

  /** {@return whether groups have a minimum} */
  public boolean hasMinimums() {
    return minimumFactor >= 0;
  }

  /** {@return the greatest code once codes are raised to be unsigned} */
  public int largest() {
    return f4 ? 2 * F4_ZERO : (1 << format.codeBits()) - 1;
  }

  /** {@return the code that stands for zero once codes are raised to be unsigned} */
  public int unsignedZero() {
    return f4 ? F4_ZERO : format.codeBits() == Byte.SIZE ? 128 : zero;
  }
}
