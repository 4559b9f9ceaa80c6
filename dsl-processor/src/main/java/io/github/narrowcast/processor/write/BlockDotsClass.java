package io.github.narrowcast.processor.write;

import static io.github.narrowcast.processor.write.Code.format;

import io.github.narrowcast.DType;
import io.github.narrowcast.processor.plan.LoopPlan;
import io.github.narrowcast.processor.plan.LoopPlan.Memory;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Adds, for a format whose pieces are 32 elements, the loops that multiply blocks in place. */
final class BlockDotsClass extends UnpackClass {
  private static final String SCALES = "float[] scales";

  BlockDotsClass(Vocabulary vocabulary, LoopPlan.Unpack plan) {
    super(vocabulary, plan);
  }

  @Override
  String contract() {
    return "BlockDots";
  }

  @Override
  void write() {
    super.write();
    String factors = layout.hasMinimums() ? "scales, minimums" : "scales";
    entry(
        "factors",
        List.of(SCALES, "float[] minimums"),
        (code, blocks) -> code.line("Vectors.factors(%s, %s)", blocks, factors));
    dot();
  }

  /** Overrides a method, whose body is given the typed arguments that locate the blocks. */
  private void entry(String name, List<String> rest, BiConsumer<Code, String> body) {
    Code code = code();
    dispatch(
        code,
        "memory",
        place(Memory.ARRAY),
        memories,
        (from, typed) -> body.accept(code, format("%s, %s, blocks", typed, from.units("offset"))));
    add(code.override("void", name, parameters("Object memory", "long offset", rest)));
  }

  private static Place place(Memory memory) {
    return new Place("from", "at", DType.I8, memory);
  }

  private static List<String> parameters(String memory, String start, List<String> rest) {
    return Stream.concat(Stream.of(memory, start, "int blocks"), rest.stream()).toList();
  }

  /** Writes a dot product in passes, each short enough for the JIT to keep in registers. */
  private void dot() {
    List<String> rest = List.of("short[] x", "int xAt", SCALES, "float[] lanes");
    int pieces = layout.pieces().size();
    entry(
        "dotBytes",
        rest,
        (code, blocks) -> {
          for (int first = 0; first < pieces; first += PIECES_PER_PASS) {
            code.line("Vectors.dotBytesFrom%d(%s, x, xAt, scales, lanes)", 32 * first, blocks);
          }
        });
    for (Memory memory : memories) {
      Place from = place(memory);
      for (int first = 0; first < pieces; first += PIECES_PER_PASS) {
        Code code = code();
        from.requireNative(code);
        code.let("FloatVector", "sums0", "FloatVector.fromArray(GROUP_FLOATS, lanes, 0)");
        code.let("FloatVector", "sums1", "FloatVector.zero(GROUP_FLOATS)");
        // The JIT removes bounds checks from the innermost loop only, so that is the long one.
        openBlocks(code.open("for (int j = 0; j < 32; j += GROUP_BYTES.length())"), from);
        Set<String> loaded = new HashSet<>();
        for (int p = first; p < first + PIECES_PER_PASS; p++) {
          piece(code, from, "GROUP_BYTES", p, loaded);
          bytes(code, p);
        }
        code.close().close().line("sums0.add(sums1).intoArray(lanes, 0)");
        addVector(
            code.method(
                "void",
                "dotBytesFrom" + 32 * first,
                parameters(from.type() + " from", from.startType() + " start", rest)));
      }
    }
  }

  /** Spells the number of the group that holds element {@code j} of a piece. */
  private String group(int piece) {
    int groups = layout.scales().size();
    return layout.group() == 32
        ? format("%d * block + %d", groups, piece)
        : format("%d * block + %d + (j >> 4)", groups, 2 * piece);
  }

  private String multipliers(int piece, int plane) {
    return format(
        "ShortVector.fromArray(GROUP_SHORTS, x, xAt + %d * block + %d + (j >> 1))",
        48 * layout.pieces().size(), 48 * piece + 16 * plane);
  }

  /** A short holds two codes, and the second multiplier takes out what the first wrongly adds. */
  private void bytes(Code code, int p) {
    String codes = code.let("ShortVector", "codes" + p, "piece%d.reinterpretAsShorts()", p);
    String centered = layout.zero() == 0 ? "" : ".add(" + multipliers(p, 2) + ")";
    String pairs =
        code.let(
            "IntVector",
            "pairs" + p,
            "%1$s.mul(%2$s).add(%1$s.lanewise(LSHR, 8).mul(%3$s))%4$s.reinterpretAsInts()",
            codes,
            multipliers(p, 0),
            multipliers(p, 1),
            centered);
    String fours =
        code.let(
            "FloatVector",
            "fours" + p,
            "(FloatVector) %1$s.add(%1$s.lanewise(LSHL, 16)).lanewise(ASHR, 16).convert(I2F, 0)",
            pairs);
    String scale = "FloatVector.broadcast(GROUP_FLOATS, scales[%s])";
    String second =
        layout.group() == 32 ? "" : ".blend(" + format(scale, group(p) + " + 1") + ", PAST_4)";
    code.line(
        "sums%1$d = %2$s.fma(%3$s%4$s, sums%1$d)", p % 2, fours, format(scale, group(p)), second);
  }
}
