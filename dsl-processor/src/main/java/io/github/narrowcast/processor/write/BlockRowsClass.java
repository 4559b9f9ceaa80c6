package io.github.narrowcast.processor.write;

import static io.github.narrowcast.processor.write.Code.format;
import static io.github.narrowcast.processor.write.Code.hex;
import static io.github.narrowcast.processor.write.Code.literal;

import io.github.narrowcast.DType;
import io.github.narrowcast.processor.plan.LoopPlan;
import io.github.narrowcast.processor.plan.LoopPlan.Memory;
import io.github.narrowcast.processor.write.BlockLayout.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Writes the loop that streams rows of a block format against floats. Each weight becomes its exact
 * f32 value in a register. Small blocks go four rows at a time, and large ones fill the registers
 * alone.
 */
final class BlockRowsClass extends LoopClass {
  private final BlockLayout layout;
  private final List<Memory> memories;
  private final int length;
  private final int rows;

  BlockRowsClass(Vocabulary vocabulary, LoopPlan.BlockRows plan) {
    super(vocabulary);
    layout = BlockLayout.of(plan.format());
    memories = plan.memories();
    length = plan.format().blockLength();
    rows = length == 32 ? 4 : 1;
  }

  @Override
  String name() {
    return "F32By" + title(layout.format()) + "Rows";
  }

  @Override
  String summary() {
    return "Sums the products of F32 and " + layout.format() + ", one vector against many rows.";
  }

  @Override
  String contract() {
    return "RowLoop";
  }

  @Override
  void write() {
    takesSegments(memories.contains(Memory.SEGMENT));
    answer("boolean", "appliesScales", true);
    Code code = code();
    List<Place> variants = new ArrayList<>();
    dispatch(
        code,
        "job.w",
        new Place("ws", "at", DType.I8, Memory.ARRAY),
        memories,
        (w, typed) -> {
          code.line("run((float[]) job.x, %s, job)", typed);
          variants.add(w);
        });
    add(code.override("void", "multiply", List.of("RowJob job")));
    variants.forEach(this::run);
  }

  private void run(Place w) {
    Code code = code();
    code.open(
        "for (int row = 0; Spi.VECTORS && row < job.rows; %s)", rows == 1 ? "row++" : "row += 4");
    code.line("Vectors.run(xs, ws, job, row)").close();
    code.open("for (int row = 0; !Spi.VECTORS && row < job.rows; row++)");
    code.let(w.startType(), "start", "%s", w.units("job.wStarts[row]"));
    code.let("float", "sum", "0");
    eachBlock(code);
    factors(code, w, "");
    code.open("for (int j = 0; j < %d; j++)", layout.pieceLength());
    for (int p = 0; p < layout.pieces().size(); p++) {
      String minimum = layout.hasMinimums() ? " + " + minimum(w, "", p) : "";
      code.line(
          "sum += xs[%s] * ((float) %s * %s%s)",
          x(p), Code.term(layout.code(w, p)), scale(w, "", p), minimum);
    }
    code.close().close().line("job.sums[job.at + row] += sum").close();
    add(code.method("void", "run", List.of("float[] xs", w.type() + " ws", "RowJob job")));
    addVector(
        vectors(w)
            .method(
                "void", "run", List.of("float[] xs", w.type() + " ws", "RowJob job", "int row")));
  }

  private void eachBlock(Code code) {
    code.let("int", "xAt", "(int) job.xStarts[0]");
    code.let("int", "blocks", "job.count / %d", length);
    code.open("for (int block = 0; block < blocks; block++)");
  }

  private String x(int piece) {
    return format(
        "xAt + %d * block + %sj", length, piece == 0 ? "" : piece * layout.pieceLength() + " + ");
  }

  /** Locates one row's block and reads its factors. */
  private Place factors(Code code, Place w, String row) {
    code.let(
        w.startType(),
        "at" + row,
        "start%s + %d%s * block",
        row,
        layout.format().blockBytes(),
        w.isSegment() ? "L" : "");
    Place block = w.from("at" + row);
    code.let("float", "scale" + row, "%s", layout.factor(block, layout.factor()));
    if (layout.hasMinimums()) {
      String sign = layout.minimums().size() > 1 ? "-" : "";
      code.let(
          "float", "minimum" + row, "%s%s", sign, layout.factor(block, layout.minimumFactor()));
    }
    return block;
  }

  private String scale(Place block, String row, int piece) {
    return ofGroup(block, "scale" + row, layout.scales(), piece);
  }

  private String minimum(Place block, String row, int piece) {
    return ofGroup(block, "minimum" + row, layout.minimums(), piece);
  }

  /** A block's factor times the integer of the group that element {@code j} of a piece is in. */
  private String ofGroup(Place block, String factor, List<List<Field>> groups, int piece) {
    if (groups.size() == 1) {
      return factor;
    }
    String within = layout.group() < layout.pieceLength() ? " + (j >> 4)" : "";
    List<Field> fields = groups.get(piece * layout.pieceLength() / layout.group());
    return format("(%s * (float) %s)", factor, Code.term(BlockLayout.join(block, fields, within)));
  }

  private Code vectors(Place w) {
    Code code = code();
    w.requireNative(code);
    List<String> sums = new ArrayList<>();
    for (int r = 0; r < 4; r++) {
      if (r < rows) {
        code.let(
            w.startType(),
            "start" + r,
            "%s",
            w.units(r == 0 ? "job.wStarts[row]" : "job.wStarts[row + " + r + "]"));
      }
      sums.add(code.let("FloatVector", "sums" + r, "FloatVector.zero(FLOATS)"));
    }
    eachBlock(code);
    List<Place> blocks = new ArrayList<>();
    for (int r = 0; r < rows; r++) {
      blocks.add(factors(code, w, Integer.toString(r)));
    }
    code.open("for (int j = 0; j < %d; j += LANES)", layout.pieceLength());
    Set<String> loaded = new HashSet<>();
    for (int p = 0; p < layout.pieces().size(); p++) {
      code.let("FloatVector", "x" + p, "FloatVector.fromArray(FLOATS, xs, %s)", x(p));
      for (int r = 0; r < rows; r++) {
        String weights = weights(code, blocks.get(r), Integer.toString(r), p, loaded);
        code.line("%1$s = x%2$d.fma(%3$s, %1$s)", sums.get(rows == 1 ? p % 4 : r), p, weights);
      }
    }
    code.close().close();
    if (rows == 1) {
      sums = List.of(code.let("FloatVector", "sums", "sums0.add(sums1).add(sums2.add(sums3))"));
    }
    List<String> totals = Sums.reduce(code, "sums", sums);
    for (int r = 0; r < rows; r++) {
      code.line("job.sums[job.at + row%s] += %s", r == 0 ? "" : " + " + r, totals.get(r));
    }
    return code;
  }

  /** Loads bytes into int lanes, unless an earlier piece has. */
  private static String bytes(Code code, Place block, String row, Field field, Set<String> loaded) {
    String name = "bytes" + row + "At" + field.offset();
    if (loaded.add(name)) {
      code.let(
          "IntVector",
          name,
          "(IntVector) %s.convertShape(B2I, INTS, 0)",
          block.load("LANE_BYTES", field.offset() + " + j"));
    }
    return name;
  }

  private String weights(Code code, Place block, String row, int piece, Set<String> loaded) {
    List<Field> fields = layout.pieces().get(piece);
    Field low = fields.getFirst();
    String name = "w" + row + (char) ('a' + piece);
    String bytes = bytes(code, block, row, low, loaded);
    String scale = scale(block, row, piece);
    if (layout.f4()) {
      Codec.of(DType.F4E2M1).widen(code, Codec.shifted(bytes, -low.shift()), name);
      return format("%1$s.add(%1$s).mul(%2$s)", name, scale);
    }
    if (low.bits() == 8) {
      code.let("FloatVector", name, "(FloatVector) %s.convert(I2F, 0)", bytes);
    } else {
      // A code is masked where it lies into the fraction of a power of two, chosen so that its last
      // bit is worth one. Subtracting that power and the zero converts it.
      float power = Math.scalb(1f, 23 - low.shift());
      StringBuilder bits = new StringBuilder();
      int position = low.shift();
      for (Field field : fields) {
        String moved =
            Codec.shifted(bytes(code, block, row, field, loaded), position - field.shift());
        String masked = moved + ".and(" + hex(((1 << field.bits()) - 1) << position) + ")";
        bits.append(
            bits.isEmpty()
                ? masked + ".or(" + hex(Float.floatToRawIntBits(power)) + ")"
                : ".or(" + masked + ")");
        position += field.bits();
      }
      code.let(
          "FloatVector",
          name,
          "%s.reinterpretAsFloats().sub(%s)",
          bits,
          literal(power + layout.zero()));
    }
    return layout.hasMinimums()
        ? format("%s.fma(%s, %s)", name, scale, minimum(block, row, piece))
        : format("%s.mul(%s)", name, scale);
  }
}
