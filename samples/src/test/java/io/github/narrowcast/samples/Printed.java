package io.github.narrowcast.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.narrowcast.Tensor;
import io.github.narrowcast.toolkit.ModelFile;
import io.github.narrowcast.toolkit.Safetensors;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** What a sample printed. */
record Printed(String text) {
  static Printed by(Consumer<PrintStream> sample) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    sample.accept(new PrintStream(bytes, true, UTF_8));
    return new Printed(bytes.toString(UTF_8));
  }

  /** Runs a sample on a safetensors file that holds these tensors. */
  static Printed on(
      Path folder, Map<String, Tensor<?>> tensors, BiConsumer<PrintStream, ModelFile> sample)
      throws IOException {
    Path path = folder.resolve("model.safetensors");
    Safetensors.write(path, tensors);
    try (ModelFile file = ModelFile.open(path)) {
      return by(out -> sample.accept(out, file));
    }
  }

  /** A number in the first row with this label. Column 0 is the one after the label. */
  double number(String label, int column) {
    String row =
        text.lines()
            .map(String::strip)
            .filter(line -> line.startsWith(label + "  "))
            .findFirst()
            .orElseThrow(() -> new AssertionError("no row " + label + " in\n" + text));
    String cell = row.substring(label.length()).strip().split(" +", -1)[column];
    return Double.parseDouble(cell.replace(',', '.'));
  }
}
