package io.github.narrowcast.processor.write;

import static io.github.narrowcast.processor.write.Code.format;
import static java.util.stream.Collectors.joining;

import io.github.narrowcast.DType;
import io.github.narrowcast.processor.plan.LoopPlan;
import io.github.narrowcast.processor.plan.LoopPlan.Memory;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;

/** Adds, for a format whose pieces are 32 elements, the loops that multiply blocks in place. */
final class BlockDotsClass extends UnpackClass {
  private static final String SCALES = "float[] scales";
  private static final String MINIMUMS = "float[] minimums";
  private static final String LANE_SUMS = "float[] lanes";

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
        List.of(SCALES, MINIMUMS),
        (code, blocks) -> code.line("Vectors.factors(%s, %s)", blocks, factors));
    dot(
        "dotBytes",
        List.of("short[] x", "int xAt", SCALES, LANE_SUMS),
        "GROUP_BYTES",
        "GROUP_FLOATS",
        this::bytes);
    dot(
        "dotFloats",
        List.of("float[] x", "int xAt", SCALES, MINIMUMS, LANE_SUMS),
        "LANE_BYTES",
        "FLOATS",
        this::floats);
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
  private void dot(
      String name, List<String> rest, String bytes, String floats, ObjIntConsumer<Code> term) {
    List<String> used =
        rest.stream().filter(typed -> layout.hasMinimums() || !typed.equals(MINIMUMS)).toList();
    String names = used.stream().map(typed -> typed.split(" ", 2)[1]).collect(joining(", "));
    int pieces = layout.pieces().size();
    entry(
        name,
        rest,
        (code, blocks) -> {
          for (int first = 0; first < pieces; first += PIECES_PER_PASS) {
            code.line("Vectors.%sFrom%d(%s, %s)", name, 32 * first, blocks, names);
          }
        });
    for (Memory memory : memories) {
      Place from = place(memory);
      for (int first = 0; first < pieces; first += PIECES_PER_PASS) {
        Code code = code();
        from.requireNative(code);
        code.let("FloatVector", "sums0", "FloatVector.fromArray(%s, lanes, 0)", floats);
        code.let("FloatVector", "sums1", "FloatVector.zero(%s)", floats);
        // The JIT removes bounds checks from the innermost loop only, so that is the long one.
        openBlocks(code.open("for (int j = 0; j < 32; j += %s.length())", bytes), from);
        Set<String> loaded = new HashSet<>();
        for (int p = first; p < first + PIECES_PER_PASS; p++) {
          piece(code, from, bytes, p, loaded);
          term.accept(code, p);
        }
        code.close().close().line("sums0.add(sums1).intoArray(lanes, 0)");
        addVector(
            code.method(
                "void",
                name + "From" + 32 * first,
                parameters(from.type() + " from", from.startType() + " start", used)));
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

  private void floats(Code code, int p) {
    String centered = layout.zero() == 0 ? "" : ".sub((byte) " + layout.zero() + ")";
    String codes =
        code.let(
            "FloatVector",
            "codes" + p,
            "(FloatVector) piece%d.reinterpretAsBytes()%s.convertShape(B2I, INTS, 0).convert(I2F,"
                + " 0)",
            p,
            centered);
    String weights =
        format(
            layout.hasMinimums() ? "%s.fma(scales[%s], minimums[%2$s])" : "%s.mul(scales[%s])",
            codes,
            group(p));
    code.line(
        "sums%1$d = %2$s.fma(FloatVector.fromArray(FLOATS, x, xAt + %3$d * block + %4$d + j),"
            + " sums%1$d)",
        p % 2, weights, layout.format().blockLength(), 32 * p);
  }
}
