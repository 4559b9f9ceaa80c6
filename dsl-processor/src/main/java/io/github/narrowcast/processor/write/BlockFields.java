package io.github.narrowcast.processor.write;

import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.tile.BlockLayout.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Spells the scalar expressions that read the fields of a block. */
final class BlockFields {
  private BlockFields() {}

  /** Spells the signed code of element {@code j} of a piece. */
  static String code(BlockLayout layout, Place block, int piece) {
    String bits = join(block, layout.pieces().get(piece), " + j");
    if (layout.f4()) {
      return Code.format("(int) (2 * Float4E2M1.toFloat((byte) (%s)))", bits);
    }
    return layout.zero() == 0 ? bits : Code.format("(%s) - %d", bits, layout.zero());
  }

  /** Spells the factor at an offset of a block, as a float. */
  static String factor(BlockLayout layout, Place block, int offset) {
    String at = offset == 0 ? block.start() : block.start() + " + " + offset;
    return layout.f4()
        ? Code.format("Headers.halfScale(%s)", block.get(Integer.toString(offset)))
        : Code.format("Headers.f16(%s, %s)", block.name(), at);
  }

  /** Spells the ints of four groups in a row, one to a byte, given the fields of the first. */
  static String joinFour(Place block, List<Field> fields) {
    return join(
        fields,
        offset -> Code.format("Headers.four(%s, %s + %d)", block.name(), block.start(), offset),
        0x01010101);
  }

  /** Spells the int that some fields make up, with {@code plus} appended to their offsets. */
  static String join(Place block, List<Field> fields, String plus) {
    return join(fields, offset -> block.get(offset + plus), 1);
  }

  private static String join(List<Field> fields, IntFunction<String> read, int copies) {
    List<String> parts = new ArrayList<>();
    int low = 0;
    for (Field field : fields) {
      String value = read.apply(field.offset());
      int distance = low - field.shift();
      String moved =
          distance == 0
              ? value
              : Code.format("(%s %s %d)", value, distance > 0 ? "<<" : ">>", Math.abs(distance));
      parts.add(
          field.bits() == 8
              ? value
              : moved + " & " + Code.hex((((1 << field.bits()) - 1) << low) * copies));
      low += field.bits();
    }
    return parts.size() == 1 ? parts.getFirst() : "(" + String.join(") | (", parts) + ")";
  }
}
