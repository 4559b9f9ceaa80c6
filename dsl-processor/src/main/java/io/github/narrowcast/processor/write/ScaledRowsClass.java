package io.github.narrowcast.processor.write;

import static io.github.narrowcast.processor.write.Code.format;
import static io.github.narrowcast.processor.write.Code.hex;
import static io.github.narrowcast.processor.write.Code.literal;

import io.github.narrowcast.DType;
import io.github.narrowcast.Storage;
import io.github.narrowcast.processor.plan.LoopPlan.Memory;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes a loop that streams block-scaled rows against floats, 32 elements at a time. Each weight
 * becomes its exact f32 value in a register. A pass of the innermost loop takes two vectors of
 * weights from each row, and {@code j} counts from 0 to 16.
 */
abstract class ScaledRowsClass extends LoopClass {
  private final Storage storage;
  private final List<Memory> memories;

  ScaledRowsClass(Vocabulary vocabulary, Storage storage, List<Memory> memories) {
    super(vocabulary);
    this.storage = storage;
    this.memories = memories;
  }

  /** Declares what comes before the loops, for so many rows of vectors: 0 for the scalar loop. */
  abstract void prepare(Code code, int rows);

  /** The body of a method that reorders each block of x into the job, if the weights need that. */
  @Nullable Code splitX() {
    return null;
  }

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
    int rows = Quads.rows(count -> vectors(w, count));
    Code split = splitX();
    if (split != null) {
      code.open("if (Spi.VECTORS)").line("Vectors.split(xs, job)").close();
    }
    if (split != null && !w.isSegment()) {
      addVector(split.method("void", "split", List.of("float[] xs", "RowJob job")));
    }
    Quads.loop(code, rows, split == null, null, null, false, 1);
    List<String> parameters = List.of("float[] xs", w.type() + " ws", "RowJob job");
    add(Quads.callTail(code).method("void", "run", parameters));
    code = code();
    code.let("int", "xAt", "(int) job.xStarts[0]");
    prepare(code, 0);
    code.open("for (int row = 0; row < job.rows; row++)");
    code.let(w.startType(), "start", "%s", w.units("job.wStarts[row]"));
    code.let("float", "sum", "0");
    scalarLoop(code, w);
    code.line("job.sums[job.at + row] += sum").close();
    add(code.method("void", "tail", Quads.tailParameters(parameters)));
    addVector(
        vectors(w, rows)
            .method(
                "int", "run", Quads.parameters(split == null ? "float[]" : null, w.type(), rows)));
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

  private Code vectors(Place w, int rows) {
    Code code = code();
    w.requireNative(code);
    boolean splits = splitX() != null;
    if (splits) {
      code.let("float[]", "xs", "job.halves");
    } else {
      code.let("int", "xAt", "(int) job.xStarts[0]");
    }
    prepare(code, rows);
    List<String> sums = new ArrayList<>();
    for (int r = 0; r < rows; r++) {
      code.let(w.startType(), "start" + r, "%s", w.units("job.wStarts[" + Quads.row(r) + "]"));
      sums.add(code.let("FloatVector", "sums" + r, "FloatVector.zero(FLOATS)"));
    }
    code.comment("Four lanes load eight bytes, so they leave the end of a row to the scalar loop.");
    code.let("int", "blocks", "(job.count - (LANES == 4 ? 8 : 0)) / 32");
    code.open("for (int block = 0; block < blocks; block++)");
    List<Place> blocks = new ArrayList<>();
    for (int r = 0; r < rows; r++) {
      blocks.add(block(code, w.from("start" + r), Integer.toString(r)));
    }
    code.open("for (int j = 0; j < 16; j += LANES)");
    for (String half : List.of("a", "b")) {
      String index =
          (splits ? "" : "xAt + ") + (half.equals("a") ? "32 * block + j" : "32 * block + 16 + j");
      code.let("FloatVector", "x" + half, "FloatVector.fromArray(FLOATS, xs, %s)", index);
    }
    for (int r = 0; r < rows; r++) {
      List<String> weights = weights(code, blocks.get(r), r);
      code.line("%1$s = xa.fma(%2$s, %1$s)", sums.get(r), weights.get(0));
      code.line("%1$s = xb.fma(%2$s, %1$s)", sums.get(r), weights.get(1));
    }
    code.close().close();
    for (int r = 0; r < rows; r++) {
      code.line("%s.intoArray(%s)", sums.get(r), Quads.lanes(0, r));
    }
    return code.line("return 32 * blocks");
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
