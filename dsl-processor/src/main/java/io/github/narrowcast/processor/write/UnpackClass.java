package io.github.narrowcast.processor.write;

import static io.github.narrowcast.processor.write.Code.format;
import static io.github.narrowcast.processor.write.Code.hex;

import io.github.narrowcast.DType;
import io.github.narrowcast.processor.plan.LoopPlan;
import io.github.narrowcast.processor.plan.LoopPlan.Memory;
import io.github.narrowcast.processor.write.BlockLayout.Field;
import java.util.ArrayList;
import java.util.List;

/** Writes the loop that splits the blocks of a format into codes, scales and minimums. */
final class UnpackClass extends LoopClass {
  private static final int EACH_BYTE = 0x01010101;

  private final BlockLayout layout;
  private final List<Memory> memories;

  UnpackClass(Vocabulary vocabulary, LoopPlan.Unpack plan) {
    super(vocabulary);
    layout = BlockLayout.of(plan.format());
    memories = plan.memories();
  }

  @Override
  String name() {
    return title(layout.format()) + "Blocks";
  }

  @Override
  String summary() {
    return "Splits " + layout.format() + " blocks into codes and scales.";
  }

  @Override
  String contract() {
    return "Unpack";
  }

  @Override
  void write() {
    takesSegments(memories.contains(Memory.SEGMENT));
    answer("int", "group", layout.group());
    answer("boolean", "hasMinimums", layout.hasMinimums());
    answer("boolean", "fitsNibbles", layout.format().codeBits() == 4 && layout.zero() == 8);
    Code code = code();
    List<Place> variants = new ArrayList<>();
    dispatch(
        code,
        "memory",
        new Place("from", "at", DType.I8, Memory.ARRAY),
        memories,
        (from, typed) -> {
          String call =
              format(
                  "run(%s, %s, blocks, codes, scales%s)",
                  typed, from.units("offset"), layout.hasMinimums() ? ", minimums" : "");
          code.open("if (Spi.VECTORS)")
              .line("Vectors.%s", call)
              .otherwise()
              .line("%s", call)
              .close();
          variants.add(from);
        });
    add(
        code.override(
            "void",
            "unpack",
            List.of(
                "Object memory",
                "long offset",
                "int blocks",
                "byte[] codes",
                "float[] scales",
                "float[] minimums")));
    variants.forEach(this::run);
  }

  private Code eachBlock(Place from) {
    Code code = code();
    from.requireNative(code);
    code.open("for (int block = 0; block < blocks; block++)");
    code.let(
        from.startType(),
        "at",
        "start + %d%s * block",
        layout.format().blockBytes(),
        from.isSegment() ? "L" : "");
    return code;
  }

  private void run(Place from) {
    List<String> parameters =
        new ArrayList<>(
            List.of(
                from.type() + " from",
                from.startType() + " start",
                "int blocks",
                "byte[] codes",
                "float[] scales"));
    if (layout.hasMinimums()) {
      parameters.add("float[] minimums");
    }
    Code code = eachBlock(from);
    code.open("for (int j = 0; j < %d; j++)", layout.pieceLength());
    for (int p = 0; p < layout.pieces().size(); p++) {
      String value = layout.code(from, p);
      code.line(
          "codes[%s] = %s",
          target(p), layout.format().codeBits() == 8 ? value : "(byte) (" + value + ")");
    }
    add(factors(code.close(), from, false).method("void", "run", parameters));
    addVector(factors(vectors(from), from, true).method("void", "run", parameters));
  }

  private String target(int piece) {
    return format(
        "%d * block + %sj",
        layout.format().blockLength(), piece == 0 ? "" : piece * layout.pieceLength() + " + ");
  }

  /** Ends the loop over blocks with their scales and minimums. */
  private Code factors(Code code, Place from, boolean vectors) {
    factors(code, from, "scale", layout.factor(from, layout.factor()), layout.scales(), vectors);
    if (layout.hasMinimums()) {
      String sign = layout.minimums().size() > 1 ? "-" : "";
      factors(
          code,
          from,
          "minimum",
          sign + layout.factor(from, layout.minimumFactor()),
          layout.minimums(),
          vectors);
    }
    return code.close();
  }

  private static void factors(
      Code code,
      Place from,
      String name,
      String factor,
      List<List<Field>> groups,
      boolean vectors) {
    if (groups.size() == 1) {
      code.line("%ss[block] = %s", name, factor);
      return;
    }
    code.let("float", name, "%s", factor);
    for (int g = 0; g < groups.size(); g += vectors ? 4 : 1) {
      String entry = groups.size() + " * block" + (g == 0 ? "" : " + " + g);
      if (vectors) {
        String four =
            code.let(
                "IntVector",
                name + "s" + g,
                "IntVector.broadcast(IntVector.SPECIES_128, %s)",
                BlockLayout.joinFour(from, groups.get(g)));
        code.line("%1$s = %1$s.lanewise(LSHL, BYTE_SHIFTS).lanewise(ASHR, 24)", four);
        code.line(
            "((FloatVector) %1$s.convert(I2F, 0)).mul(%2$s).intoArray(%2$ss, %3$s)",
            four, name, entry);
      } else {
        code.line(
            "%1$ss[%2$s] = %1$s * (float) %3$s",
            name, entry, Code.term(BlockLayout.join(from, groups.get(g), "")));
      }
    }
  }

  private Code vectors(Place from) {
    Code code = eachBlock(from);
    String species = layout.pieceLength() == 16 ? "ByteVector.SPECIES_128" : "GROUP_BYTES";
    code.open("for (int j = 0; j < %d; j += %s.length())", layout.pieceLength(), species);
    for (int p = 0; p < layout.pieces().size(); p++) {
      List<Field> fields = layout.pieces().get(p);
      String bytes = from.load(species, fields.getFirst().offset() + " + j");
      if (layout.format().codeBits() < 8) {
        // Processors shift ints, not bytes; the masks drop what crosses between bytes.
        int low = 0;
        for (Field field : fields) {
          String ints = from.load(species, field.offset() + " + j") + ".reinterpretAsInts()";
          String part =
              format(
                  "%s.and(%s)",
                  Codec.shifted(ints, low - field.shift()),
                  hex((((1 << field.bits()) - 1) << low) * EACH_BYTE));
          code.line(
              low == 0 ? "IntVector piece%d = %s" : "piece%1$d = piece%1$d.or(%2$s)", p, part);
          low += field.bits();
        }
        String centered = layout.zero() == 0 ? "" : ".sub((byte) " + layout.zero() + ")";
        bytes =
            "piece"
                + p
                + ".reinterpretAsBytes()"
                + (layout.f4() ? ".selectFrom(DOUBLED_F4)" : centered);
      }
      code.line("%s.intoArray(codes, %s)", bytes, target(p));
    }
    return code.close();
  }
}
