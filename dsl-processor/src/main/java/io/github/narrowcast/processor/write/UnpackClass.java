package io.github.narrowcast.processor.write;

import static io.github.narrowcast.processor.write.Code.format;
import static io.github.narrowcast.processor.write.Code.hex;

import io.github.narrowcast.DType;
import io.github.narrowcast.processor.plan.LoopPlan;
import io.github.narrowcast.processor.plan.LoopPlan.Memory;
import io.github.narrowcast.tile.BlockLayout;
import io.github.narrowcast.tile.BlockLayout.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes the loop that splits the blocks of a format into codes, scales and minimums. */
class UnpackClass extends LoopClass {
  private static final int EACH_BYTE = 0x01010101;
  static final int PIECES_PER_PASS = 4;

  final BlockLayout layout;
  final List<Memory> memories;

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
    return openBlocks(code, from);
  }

  final Code openBlocks(Code code, Place from) {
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
      String value = BlockFields.code(layout, from, p);
      code.line(
          "codes[%s] = %s",
          target(p), layout.format().codeBits() == 8 ? value : "(byte) (" + value + ")");
    }
    scalarFactors(code.close(), from);
    add(code.close().method("void", "run", parameters));
    vectors(from, parameters);
  }

  private String target(int piece) {
    return format(
        "%d * block + %sj",
        layout.format().blockLength(), piece == 0 ? "" : piece * layout.pieceLength() + " + ");
  }

  /**
   * The scales or the minimums of a block: a factor, times an integer for each group if it has
   * several.
   */
  private record Factors(String name, String factor, List<List<Field>> groups) {
    String entry(int group) {
      return groups.size() == 1
          ? "block"
          : groups.size() + " * block" + (group == 0 ? "" : " + " + group);
    }
  }

  private List<Factors> factors(Place from) {
    Factors scales =
        new Factors("scale", BlockFields.factor(layout, from, layout.factor()), layout.scales());
    if (!layout.hasMinimums()) {
      return List.of(scales);
    }
    String sign = layout.minimums().size() > 1 ? "-" : "";
    return List.of(
        scales,
        new Factors(
            "minimum",
            sign + BlockFields.factor(layout, from, layout.minimumFactor()),
            layout.minimums()));
  }

  private void scalarFactors(Code code, Place from) {
    for (Factors factors : factors(from)) {
      code.let("float", factors.name(), "%s", factors.factor());
      for (int g = 0; g < factors.groups().size(); g++) {
        List<Field> fields = factors.groups().get(g);
        String integer =
            fields.isEmpty() ? "" : " * (float) " + Code.term(BlockFields.join(from, fields, ""));
        code.line("%1$ss[%2$s] = %1$s%3$s", factors.name(), factors.entry(g), integer);
      }
    }
  }

  /** Four groups at a time. All that is read by a call is read first; see {@link LoopClass}. */
  private void vectorFactors(Code code, Place from) {
    for (Factors factors : factors(from)) {
      code.let("float", factors.name(), "%s", factors.factor());
      for (int g = 0; g < factors.groups().size(); g += 4) {
        code.let(
            "int",
            factors.name() + "Bytes" + g,
            "%s",
            BlockFields.joinFour(from, factors.groups().get(g)));
      }
    }
    for (Factors factors : factors(from)) {
      for (int g = 0; g < factors.groups().size(); g += 4) {
        String four =
            code.let(
                "IntVector",
                factors.name() + "s" + g,
                "IntVector.broadcast(IntVector.SPECIES_128, %sBytes%d)",
                factors.name(),
                g);
        code.line("%1$s = %1$s.lanewise(LSHL, BYTE_SHIFTS).lanewise(ASHR, 24)", four);
        code.line(
            "FLOATS_4.cast(%1$s.convert(I2F, 0)).mul(%2$s).intoArray(%2$ss, %3$s)",
            four, factors.name(), factors.entry(g));
      }
    }
  }

  /**
   * A large block is taken in several passes, each short enough for the JIT to keep in registers.
   */
  private void vectors(Place from, List<String> parameters) {
    int pieces = layout.pieces().size();
    if (layout.scales().size() == 1) {
      Code code = eachBlock(from);
      scalarFactors(code, from);
      addVector(codes(code, from, 0, pieces).method("void", "run", parameters));
      return;
    }
    List<String> common = parameters.subList(0, 3);
    Code run = code();
    for (int first = 0; first < pieces; first += PIECES_PER_PASS) {
      run.line("codesFrom%d(from, start, blocks, codes)", first * layout.pieceLength());
    }
    run.line("factors(from, start, blocks, scales%s)", layout.hasMinimums() ? ", minimums" : "");
    addVector(run.method("void", "run", parameters));
    for (int first = 0; first < pieces; first += PIECES_PER_PASS) {
      Code code = codes(eachBlock(from), from, first, first + PIECES_PER_PASS);
      addVector(
          code.method(
              "void", "codesFrom" + first * layout.pieceLength(), parameters.subList(0, 4)));
    }
    Code code = eachBlock(from);
    vectorFactors(code, from);
    List<String> runs = new ArrayList<>(common);
    runs.addAll(parameters.subList(4, parameters.size()));
    addVector(code.close().method("void", "factors", runs));
  }

  /** Declares {@code piece<p>}: the unsigned codes from element {@code j} on, a byte each. */
  final void piece(Code code, Place from, String species, int p, Set<String> loaded) {
    // Processors shift ints, not bytes; the masks drop what crosses between bytes.
    int low = 0;
    for (Field field : layout.pieces().get(p)) {
      String ints = "at" + field.offset();
      if (loaded.add(ints)) {
        code.let(
            "IntVector",
            ints,
            "%s.reinterpretAsInts()",
            from.load(species, field.offset() + " + j"));
      }
      String part =
          format(
              "%s.and(%s)",
              Codec.shifted(ints, low - field.shift()),
              hex((((1 << field.bits()) - 1) << low) * EACH_BYTE));
      code.line(low == 0 ? "IntVector piece%d = %s" : "piece%1$d = piece%1$d.or(%2$s)", p, part);
      low += field.bits();
    }
  }

  /** Ends the loop over blocks with the codes of some pieces. */
  private Code codes(Code code, Place from, int first, int end) {
    Set<String> loaded = new HashSet<>();
    String species = layout.pieceLength() == 16 ? "ByteVector.SPECIES_128" : "GROUP_BYTES";
    code.open("for (int j = 0; j < %d; j += %s.length())", layout.pieceLength(), species);
    for (int p = first; p < end; p++) {
      List<Field> fields = layout.pieces().get(p);
      String bytes = from.load(species, fields.getFirst().offset() + " + j");
      if (layout.format().codeBits() < 8) {
        piece(code, from, species, p, loaded);
        String centered = layout.zero() == 0 ? "" : ".sub((byte) " + layout.zero() + ")";
        bytes =
            "piece"
                + p
                + ".reinterpretAsBytes()"
                + (layout.f4() ? ".selectFrom(DOUBLED_F4)" : centered);
      }
      code.line(
          "%s.cast(%s).intoArray(codes, %s)",
          layout.pieceLength() == 16 ? "BYTES_16" : "GROUP_BYTE_VECTOR", bytes, target(p));
    }
    return code.close().close();
  }
}
