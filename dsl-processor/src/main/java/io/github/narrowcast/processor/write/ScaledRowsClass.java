package io.github.narrowcast.processor.write;

import static io.github.narrowcast.processor.write.Code.format;
import static io.github.narrowcast.processor.write.Code.hex;
import static io.github.narrowcast.processor.write.Code.literal;

import io.github.narrowcast.DType;
import io.github.narrowcast.Storage;
import io.github.narrowcast.processor.plan.LoopPlan.Memory;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes a loop that streams four block-scaled rows against floats, 32 elements at a time. Each
 * weight becomes its exact f32 value in a register. A pass of the innermost loop takes two vectors
 * of weights from each row, and {@code j} counts from 0 to 16.
 */
abstract class ScaledRowsClass extends LoopClass {
  private final Storage storage;
  private final List<Memory> memories;

  ScaledRowsClass(Vocabulary vocabulary, Storage storage, List<Memory> memories) {
    super(vocabulary);
    this.storage = storage;
    this.memories = memories;
  }

  /** Declares what all rows share, before the loops. */
  abstract void prepare(Code code, boolean vectors);

  /** Declares the two vectors {@code xa} and {@code xb}. */
  abstract void loadX(Code code);

  /** Returns the two vectors of one row's weights. The place starts at the current block. */
  abstract List<String> weights(Code code, Place block, int row);

  /** Adds one row's elements from {@code done} on to {@code sum}. The place starts at the row. */
  abstract void scalarLoop(Code code, Place row);

  @Override
  final String name() {
    return "F32By" + (storage instanceof DType ? "Scaled" : "") + title(storage) + "Rows";
  }

  @Override
  final String summary() {
    return "Sums the products of F32 and block-scaled "
        + storage
        + ", one vector against many rows.";
  }

  @Override
  final String contract() {
    return "RowLoop";
  }

  @Override
  void write() {
    takesSegments(memories.contains(Memory.SEGMENT));
    answer("boolean", "takesRunOfX", true);
    Code code = code();
    List<Place> variants = new ArrayList<>();
    DType unit = storage instanceof DType dtype ? dtype : DType.I8;
    dispatch(
        code,
        "job.w",
        new Place("ws", "start", unit, Memory.ARRAY),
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
    code.let("int", "done", "0");
    code.open("for (int row = 0; Spi.VECTORS && row < job.rows; row += 4)");
    code.line("done = Vectors.run(xs, ws, job, row)").close();
    code.let("int", "xAt", "(int) job.xStarts[0]");
    prepare(code, false);
    code.open("for (int row = 0; done < job.count && row < job.rows; row++)");
    code.let(w.startType(), "start", "%s", w.units("job.wStarts[row]"));
    code.let("float", "sum", "0");
    scalarLoop(code, w);
    code.line("job.sums[job.at + row] += sum").close();
    add(code.method("void", "run", List.of("float[] xs", w.type() + " ws", "RowJob job")));
    addVector(
        vectors(w)
            .method(
                "int", "run", List.of("float[] xs", w.type() + " ws", "RowJob job", "int row")));
  }

  /** Declares where a row's current block starts. */
  Place block(Code code, Place row, String suffix) {
    long units = storage.byteSize(32) / (row.isSegment() ? 1 : Math.max(1, row.dtype().bits() / 8));
    code.let(
        row.startType(),
        "at" + suffix,
        "%s + %d%s * block",
        row.start(),
        units,
        row.isSegment() ? "L" : "");
    return row.from("at" + suffix);
  }

  private Code vectors(Place w) {
    Code code = code();
    w.requireNative(code);
    code.let("int", "xAt", "(int) job.xStarts[0]");
    prepare(code, true);
    List<String> sums = new ArrayList<>();
    for (int r = 0; r < 4; r++) {
      code.let(w.startType(), "start" + r, "%s", w.units("job.wStarts[" + row(r) + "]"));
      sums.add(code.let("FloatVector", "sums" + r, "FloatVector.zero(FLOATS)"));
    }
    code.comment("Four lanes load eight bytes, so they leave the end of a row to the scalar loop.");
    code.let("int", "blocks", "(job.count - (LANES == 4 ? 8 : 0)) / 32");
    code.open("for (int block = 0; block < blocks; block++)");
    List<Place> blocks = new ArrayList<>();
    for (int r = 0; r < 4; r++) {
      blocks.add(block(code, w.from("start" + r), Integer.toString(r)));
    }
    code.open("for (int j = 0; j < 16; j += LANES)");
    loadX(code);
    for (int r = 0; r < 4; r++) {
      List<String> weights = weights(code, blocks.get(r), r);
      code.line("%1$s = xa.fma(%2$s, %1$s)", sums.get(r), weights.get(0));
      code.line("%1$s = xb.fma(%2$s, %1$s)", sums.get(r), weights.get(1));
    }
    code.close().close();
    List<String> totals = Sums.reduce(code, "sums", sums);
    for (int r = 0; r < 4; r++) {
      code.line("job.sums[job.at + %s] += %s", row(r), totals.get(r));
    }
    return code.line("return 32 * blocks");
  }

  /** Declares x in order: elements {@code j} and {@code 16 + j} of the block. */
  static void loadHalves(Code code) {
    code.let("FloatVector", "xa", "FloatVector.fromArray(FLOATS, xs, xAt + 32 * block + j)");
    code.let("FloatVector", "xb", "FloatVector.fromArray(FLOATS, xs, xAt + 32 * block + 16 + j)");
  }

  /**
   * Declares the value of a 4-bit integer at bit {@code shift} of int lanes, minus {@code zero}. It
   * is masked where it lies into a power of two whose last place there is worth one, which is
   * subtracted.
   */
  static String nibble(Code code, String name, String lanes, int shift, boolean signed, int zero) {
    float power = Math.scalb(1f, 23 - shift);
    int raise = signed ? 8 : 0;
    String bits =
        format(
            "%s.and(%s).lanewise(XOR, %s)",
            lanes, hex(15 << shift), hex(Float.floatToRawIntBits(power) | raise << shift));
    return code.let(
        "FloatVector",
        name,
        "%s.reinterpretAsFloats().sub(%s)",
        bits,
        literal(power + raise + zero));
  }
}
