package io.github.narrowcast.consumers;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Writes seeded, legal kernels that range over the operations, dtypes, carriers and epilogues. */
final class VariedKernels {
  private static final String IMPORTS =
      """
      import static io.github.narrowcast.DType.*;
      import static io.github.narrowcast.Format.*;
      import static io.github.narrowcast.Metric.*;
      import static io.github.narrowcast.Overflow.*;
      import io.github.narrowcast.dsl.*;
      import java.lang.foreign.MemorySegment;
      """;
  private static final String FLOATS = "F32 BF16 F16 F8E4M3 F8E5M2";
  private static final String STORED = FLOATS + " F4E2M1 I4 U4 I8 U8 I16 I32";
  private static final String MNK = "int m, int n, int k";

  private final Random random = new Random(1);
  private int count;

  /** Takes a folder, a number of interfaces and the kernels in each, for timing a compiler. */
  public static void main(String[] args) throws IOException {
    write(Path.of(args[0]), Integer.parseInt(args[1]), Integer.parseInt(args[2]));
  }

  static List<Path> write(Path folder, int interfaces, int kernelsEach) throws IOException {
    VariedKernels kernels = new VariedKernels();
    List<Path> files = new ArrayList<>();
    Files.createDirectories(folder);
    for (int i = 0; i < interfaces; i++) {
      StringBuilder source = new StringBuilder(IMPORTS + "@Kernels interface Spec" + i + " {\n");
      for (int j = 0; j < kernelsEach; j++) {
        source.append(kernels.next());
      }
      files.add(Files.writeString(folder.resolve("Spec" + i + ".java"), source.append("}\n")));
    }
    return files;
  }

  private String next() {
    return switch (count++ % 10) {
      case 0 -> floatProduct();
      case 1 -> integerProduct();
      case 2 -> requantizedProduct();
      case 3 -> formatProduct();
      case 4 -> blockScaledProduct();
      case 5 -> distance();
      case 6 -> dot();
      case 7 -> cast();
      case 8 -> quantize();
      default -> dequantize();
    };
  }

  private String floatProduct() {
    String dtype = pick(FLOATS);
    String bias = random.nextBoolean() ? "" : "@Bias(\"y\") float[] bias, ";
    String epilogue = random.nextBoolean() ? "" : ", relu = true, accumulate = true";
    return kernel(
        matrices(),
        in(dtype, "", "x"),
        in(dtype, "", "w"),
        out(pick(FLOATS), epilogue),
        bias + MNK);
  }

  private String integerProduct() {
    String family = random.nextBoolean() ? "I8 U8" : "I4 U4";
    String zero = random.nextBoolean() ? "" : "@ZeroPoint(\"x\") int zero, ";
    return kernel(
        matrices(),
        in(pick(family), "", "x"),
        in(pick(family), "", "w"),
        out("I32", ""),
        zero + MNK);
  }

  private String requantizedProduct() {
    return kernel(
        matrices(),
        in(pick("I8 U8"), "", "x"),
        "@ZeroPoint(\"x\") int xZero, @Scale(\"x\") float xScale",
        in("I8", "", "w"),
        "@Scale(value = \"w\", axes = \"n\") float[] wScales, @Bias(\"y\") int[] bias",
        out(pick("I8 U8 I4 U4"), ", relu = true, accumulate = " + random.nextBoolean()),
        "@ZeroPoint(\"y\") int yZero, @Scale(\"y\") float yScale",
        MNK);
  }

  private String formatProduct() {
    boolean exact = random.nextBoolean();
    String x = exact ? in("F32", "", "x") : in(pick("F32 BF16 F16"), ", quantize = Q8_0", "x");
    return kernel(
        "@Contract(\"mk,nk->mn\")", x, formatted(exact ? ", as = F32" : ""), out("F32", ""), MNK);
  }

  private String blockScaledProduct() {
    boolean exact = random.nextBoolean();
    return kernel(
        "@Contract(\"mk,nk->mn\")",
        in("F32", exact ? "" : ", quantize = Q8_0", "x"),
        in(pick("I4 U4 I8 F4E2M1"), exact ? ", as = F32" : "", "w"),
        blockScales("w", ""),
        out("F32", ""),
        MNK);
  }

  private String distance() {
    String dtype = pick(FLOATS + " I8 U8 I4");
    boolean cosine = random.nextBoolean();
    return kernel(
        "@Distance(value = \"k,nk->n\""
            + (cosine ? ", metric = COSINE)" : ", metric = SQUARED_L2)"),
        in(dtype, "", "x"),
        in(dtype, "", "w"),
        out(cosine || FLOATS.contains(dtype) ? "F32" : "I32", ""),
        random.nextBoolean() ? "int n, int k" : "@Rows(\"w\") int[] rows, int k");
  }

  private String dot() {
    String dtype = pick(FLOATS + " I8 U8 I4");
    return kernel(
        "@Contract(value = \"k,k->\", extents = \"k=" + pick("96 384 768 1000 4096") + "\")",
        in(dtype, "", "x"),
        in(dtype, "", "w"),
        out(FLOATS.contains(dtype) ? "F32" : "I32", ""));
  }

  private String cast() {
    return kernel(
        "@Cast", in(pick(STORED), "", "x"), out(pick(STORED), ", overflow = SATURATE"), "int n");
  }

  private String quantize() {
    return kernel(
        "@Quantize(\"nk\")",
        in(pick("F32 BF16 F16"), "", "x"),
        out(pick("I4 I8 F4E2M1 F8E4M3"), ""),
        blockScales("y", ", computed = true"),
        "int n, int k");
  }

  private String dequantize() {
    return kernel("@Dequantize", formatted(""), out(pick(FLOATS), ""), "int n");
  }

  private String kernel(String operation, String... parameters) {
    return "  " + operation + " void kernel" + count + "(" + String.join(", ", parameters) + ");\n";
  }

  private String matrices() {
    return "@Contract(\"" + pick("mk,nk->mn mk,kn->mn km,kn->mn mk,nk->nm") + "\")";
  }

  private String in(String dtype, String attributes, String name) {
    return "@In(value = " + dtype + attributes + ") " + carrier(dtype) + " " + name;
  }

  private String out(String dtype, String attributes) {
    return "@Out(value = " + dtype + attributes + ") " + carrier(dtype) + " y";
  }

  private String formatted(String attributes) {
    List<Format> formats = List.of(Format.values());
    Format format = formats.get(random.nextInt(formats.size()));
    return "@In(format = " + format.name() + attributes + ") " + carrier("I8") + " w";
  }

  private String blockScales(String operand, String attributes) {
    String dtype = pick("F32 F16 E8M0 F8E4M3");
    return "@Scale(value = \"%s\", axes = \"nk\", block = %s, dtype = %s%s) %s scales"
        .formatted(operand, pick("16 32 128"), dtype, attributes, carrier(dtype));
  }

  private String carrier(String dtype) {
    if (random.nextInt(3) == 0) {
      return "MemorySegment";
    }
    return switch (DType.valueOf(dtype)) {
      case F32 -> "float[]";
      case I32 -> "int[]";
      case I16, BF16, F16 -> "short[]";
      default -> "byte[]";
    };
  }

  private String pick(String words) {
    String[] choices = words.split(" ", -1);
    return choices[random.nextInt(choices.length)];
  }
}
