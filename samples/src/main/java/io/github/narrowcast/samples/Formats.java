package io.github.narrowcast.samples;

import io.github.narrowcast.Format;
import io.github.narrowcast.Narrowcast;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.toolkit.ModelFile;
import io.github.narrowcast.toolkit.TensorInfo;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Prints, for each weight matrix of a safetensors or GGUF file, its size in each format, and the
 * error and speed of multiplying it by a vector in that format.
 */
public final class Formats {
  /** Of a larger matrix only the first rows are measured, so that memory stays bounded. */
  private static final long MAX_WEIGHTS = 1 << 24;

  private record Target(String name, int block, Function<Tensor<Float32>, Encoded> encoder) {}

  private static final List<Target> TARGETS =
      List.of(
          new Target("f32", 1, Encoded::f32),
          new Target("bf16", 1, Encoded::bf16),
          new Target("f8e4m3", 1, Encoded::f8),
          new Target("Q8_0", 32, Encoded::q8_0),
          new Target("Q4_0", 32, Encoded::q4_0),
          new Target("NVFP4", 16, Encoded::nvfp4),
          new Target("MXFP4", 32, Encoded::mxfp4));

  private final PrintStream out;
  private final Duration round;

  Formats(PrintStream out, Duration round) {
    this.out = out;
    this.round = round;
  }

  /**
   * Runs the sample.
   *
   * @param args a safetensors file, its index or a GGUF file, or nothing for made-up data
   */
  public static void main(String[] args) {
    Formats formats = new Formats(System.out, Duration.ofMillis(50));
    CommandLine.run(args, formats::run, formats::runOnRandomWeights);
  }

  void runOnRandomWeights() {
    printIntroduction();
    out.printf("%nRandom weights: F32 [2048, 2048]%n");
    compare(Floats.gaussianMatrix(2, 0.05, 2048, 2048));
  }

  void run(ModelFile file) {
    List<String> names = file.names().stream().filter(name -> isMatrix(file.info(name))).toList();
    if (names.isEmpty()) {
      throw new IllegalArgumentException("has no matrix among its tensors");
    }
    printIntroduction();
    int done = 0;
    for (String name : names) {
      TensorInfo info = file.info(name);
      out.printf("%n[%d/%d] %s: %s%n", ++done, names.size(), name, info);
      long k = info.shape()[info.shape().length - 1];
      if (!Floats.canDecode(info)) {
        out.println("  skipped: this sample does not decode " + info.type());
      } else if (k > MAX_WEIGHTS) {
        out.println("  skipped: a row has more than " + MAX_WEIGHTS + " weights");
      } else {
        Tensor<?> tensor = file.tensor(name);
        compare(tensor.reshape(tensor.length() / k, k));
      }
    }
  }

  /** A stack of matrices, such as a layer's experts, counts as one. */
  private static boolean isMatrix(TensorInfo info) {
    return info.shape().length >= 2 && info.byteSize() > 0;
  }

  private void printIntroduction() {
    out.println("Each matrix times a random vector. Errors are relative to the f32 result.");
    out.println("Path: " + Narrowcast.describe());
  }

  private void compare(Tensor<?> matrix) {
    int k = (int) matrix.size(1);
    int n = (int) Math.min(matrix.size(0), MAX_WEIGHTS / k);
    if (n < matrix.size(0)) {
      out.println("  error and speed are those of the first " + n + " rows");
    }
    Tensor<?> stored = matrix.slice(0, 0, n);
    Tensor<Float32> weights = Floats.decode(stored);
    float[] x = Floats.gaussian(1, 1, k);
    float[] y = new float[n];
    float[] reference = new float[n];
    Encoded.f32(weights).product().accept(x, reference);

    BiConsumer<String, Encoded> report =
        (format, encoded) -> {
          double seconds = Measure.seconds(round, () -> encoded.product().accept(x, y));
          double bytesPerWeight = (double) encoded.bytes() / weights.length();
          out.printf(
              "  %-14s %5.2f %10.3f %9.3g %7.1f%n",
              format,
              bytesPerWeight * Byte.SIZE,
              bytesPerWeight * matrix.length() / 1e6,
              Measure.relativeError(y, reference),
              2.0 * weights.length() / seconds / 1e9);
        };

    out.printf("  %-14s %5s %10s %9s %7s%n", "format", "bits", "size, MB", "error", "Gop/s");
    if (stored.storage() instanceof Format format) {
      report.accept(format + " in place", Encoded.inPlace(stored));
    }
    for (Target target : TARGETS) {
      if (k % target.block() == 0) {
        report.accept(target.name(), target.encoder().apply(weights));
      } else {
        out.printf("  %-14s rows are not whole blocks of %d%n", target.name(), target.block());
      }
    }
  }
}
