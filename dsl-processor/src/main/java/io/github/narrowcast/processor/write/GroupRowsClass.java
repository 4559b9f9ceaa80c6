package io.github.narrowcast.processor.write;

import static io.github.narrowcast.processor.write.Code.format;

import io.github.narrowcast.DType;
import io.github.narrowcast.processor.plan.LoopPlan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the loop that streams rows whose scales and zero points the runtime has read into runs.
 */
final class GroupRowsClass extends ScaledRowsClass {
  private final LoopPlan.GroupRows plan;
  private final DType dtype;
  private final Codec codec;

  GroupRowsClass(Vocabulary vocabulary, LoopPlan.GroupRows plan) {
    super(vocabulary, plan.w().dtype(), plan.w().memories());
    this.plan = plan;
    dtype = plan.w().dtype();
    codec = Codec.of(dtype);
  }

  @Override
  void write() {
    answer("int", "group", plan.group());
    super.write();
  }

  @Override
  void prepare(Code code, int rows) {
    code.let("float[]", "scales", "job.scales");
    if (plan.w().zero()) {
      code.let("float[]", "zeros", "job.zeros");
    }
    for (int r = 0; r < rows; r++) {
      code.let("int", "group" + r, "%s * job.groups", Code.term(Quads.row(r)));
    }
  }

  /**
   * A byte of w holds neighbours, so x is split into its even and odd elements, once for all rows.
   */
  @Override
  @Nullable Code splitX() {
    if (dtype.bits() > 4) {
      return null;
    }
    Code code = code();
    code.let("int", "xAt", "(int) job.xStarts[0]");
    code.open("for (int i = 0; i < (job.count & -32); i += 2 * LANES)");
    code.let("IntVector", "low", "FloatVector.fromArray(FLOATS, xs, xAt + i).reinterpretAsInts()");
    code.let(
        "IntVector",
        "high",
        "FloatVector.fromArray(FLOATS, xs, xAt + i + LANES).reinterpretAsInts()");
    code.let("int", "to", "(i & -32) + (i & 31) / 2");
    code.line(
        "FLOAT_VECTOR.cast(EVENS.selectFrom(low, high).reinterpretAsFloats()).intoArray(job.halves,"
            + " to)");
    code.line(
        "FLOAT_VECTOR.cast(ODDS.selectFrom(low, high).reinterpretAsFloats()).intoArray(job.halves,"
            + " to + 16)");
    return code.close();
  }

  /** The scale or zero point of each lane of one of a row's two vectors. */
  private String side(Code code, String run, int row, int half) {
    String name = run + row;
    if (plan.group() == 32) {
      return format("%s[group%d + block]", run, row);
    }
    if (dtype.bits() > 4) {
      return format("%s[group%d + 2 * block%s]", run, row, half == 0 ? "" : " + 1");
    }
    if (half == 0) {
      code.let(
          "FloatVector",
          name,
          "FloatVector.broadcast(FLOATS, %s[group%d + 2 * block + (j >> 3)])",
          run,
          row);
      code.line("%1$s = %1$s.blend(%2$s[group%3$d + 2 * block + 1], PAST_8)", name, run, row);
    }
    return name;
  }

  @Override
  List<String> weights(Code code, Place block, int row) {
    List<String> weights = new ArrayList<>();
    String bytes = "w" + row;
    if (dtype.bits() == 4) {
      Place pairs = new Place(block.name(), block.start(), DType.I8, block.memory());
      Codec.of(DType.I8).load(code, pairs, "j", bytes);
    }
    for (int half = 0; half < 2; half++) {
      String value = bytes + (half == 0 ? "a" : "b");
      if (dtype.bits() > 4) {
        codec.load(code, block, half == 0 ? "j" : "16 + j", value);
        value += dtype.isInteger() ? ".convert(I2F, 0).reinterpretAsFloats()" : "";
      } else if (dtype.isInteger()) {
        nibble(code, value, bytes, 4 * half, dtype.isSigned(), 0);
      } else {
        codec.widen(code, Codec.shifted(bytes, -4 * half), value);
      }
      String centered = plan.w().zero() ? ".sub(" + side(code, "zeros", row, half) + ")" : "";
      weights.add(value + centered + ".mul(" + side(code, "scales", row, half) + ")");
    }
    return weights;
  }

  @Override
  void scalarLoop(Code code, Place row) {
    code.open("for (int j = done; j < job.count; j++)");
    code.let("int", "group", "row * job.groups + j / %d", plan.group());
    code.let(
        "float",
        "value",
        "%s%s",
        dtype.isInteger() ? "(float) " : "",
        codec.widenOne(row.get("j")));
    code.line(
            "sum += xs[xAt + j] * (%s * scales[group])",
            plan.w().zero() ? "(value - zeros[group])" : "value")
        .close();
  }
}
