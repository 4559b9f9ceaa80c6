package io.github.narrowcast.processor.write;

import static io.github.narrowcast.processor.write.Code.format;

import io.github.narrowcast.DType;
import io.github.narrowcast.processor.plan.LoopPlan;
import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.tile.BlockLayout.Field;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes the loop that streams rows of a format whose blocks are two pieces of 16 under one scale.
 */
final class BlockRowsClass extends ScaledRowsClass {
  private final BlockLayout layout;

  BlockRowsClass(Vocabulary vocabulary, LoopPlan.BlockRows plan) {
    super(vocabulary, plan.format(), plan.memories());
    layout = BlockLayout.of(plan.format());
  }

  @Override
  void prepare(Code code, int rows) {}

  @Override
  Place block(Code code, Place row, String suffix) {
    Place block = super.block(code, row, suffix);
    code.let("float", "scale" + suffix, "%s", BlockFields.factor(layout, block, layout.factor()));
    if (layout.hasMinimums()) {
      code.let(
          "float",
          "minimum" + suffix,
          "%s",
          BlockFields.factor(layout, block, layout.minimumFactor()));
    }
    return block;
  }

  @Override
  List<String> weights(Code code, Place block, int row) {
    List<String> weights = new ArrayList<>();
    String bytes = "";
    for (List<Field> piece : layout.pieces()) {
      Field field = piece.getFirst();
      String name = "w" + row + (weights.isEmpty() ? "a" : "b");
      if (field.shift() == 0) {
        bytes =
            code.let(
                "IntVector",
                name + "Bytes",
                "(IntVector) %s.convertShape(B2I, INTS, 0)",
                block.load("LANE_BYTES", field.offset() + " + j"));
      }
      if (layout.f4()) {
        Codec.of(DType.F4E2M1).widen(code, Codec.shifted(bytes, -field.shift()), name);
        name = format("%1$s.add(%1$s)", name);
      } else if (field.bits() == 8) {
        code.let("FloatVector", name, "(FloatVector) %s.convert(I2F, 0)", bytes);
      } else {
        nibble(code, name, bytes, field.shift(), false, layout.zero());
      }
      weights.add(
          format(
              layout.hasMinimums() ? "%s.fma(scale%d, minimum%2$d)" : "%s.mul(scale%d)",
              name,
              row));
    }
    return weights;
  }

  @Override
  void scalarLoop(Code code, Place row) {
    code.open("for (int block = done / 32; block < job.count / 32; block++)");
    Place block = block(code, row, "");
    code.open("for (int j = 0; j < 16; j++)");
    for (int p = 0; p < 2; p++) {
      code.line(
          "sum += xs[xAt + 32 * block + %sj] * ((float) %s * scale%s)",
          p == 0 ? "" : "16 + ",
          Code.term(BlockFields.code(layout, block, p)),
          layout.hasMinimums() ? " + minimum" : "");
    }
    code.close().close();
  }
}
