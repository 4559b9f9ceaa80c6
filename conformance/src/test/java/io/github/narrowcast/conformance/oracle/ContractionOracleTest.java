package io.github.narrowcast.conformance.oracle;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.narrowcast.DType;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.conformance.reference.Interval;
import io.github.narrowcast.conformance.spec.Batch;
import io.github.narrowcast.toolkit.ModelFile;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Every contraction of the oracle, with its weights in place and packed. */
class ContractionOracleTest {
  /** A call, and the tensor of its file that it must reproduce. */
  private record Run(String name, Contraction call, ModelFile file, String expected) {}

  private final List<ModelFile> files = new ArrayList<>();

  @AfterEach
  void closeFiles() {
    files.forEach(ModelFile::close);
  }

  @TestFactory
  Stream<DynamicTest> kernelsReproduceTheOracle() {
    List<Run> runs =
        Vectors.json("index.json").get("contractions").valueStream().flatMap(this::runs).toList();
    assertEquals(134, files.size(), "cases");
    assertEquals(2 * 134 + 2 * 5, runs.size(), "each case twice, and five of them narrowed twice");
    Batch batch = new Batch(runs.stream().map(run -> run.call.spec()).toList());
    return runs.stream().map(run -> dynamicTest(run.name, () -> check(run, batch)));
  }

  private Stream<Run> runs(JsonNode entry) {
    ModelFile file = Vectors.open(entry.get("file").asText());
    files.add(file);
    String name = entry.get("name").asText();
    List<Run> runs = new ArrayList<>();
    runs.add(new Run(name, new Contraction(entry, file, false, null), file, "expected"));
    runs.add(
        new Run(name + ", packed", new Contraction(entry, file, true, null), file, "expected"));
    for (DType type : List.of(DType.BF16, DType.F16)) {
      String expected = "expected_" + type.name().toLowerCase(Locale.ROOT);
      if (file.names().contains(expected)) {
        runs.add(
            new Run(
                name + " to " + type, new Contraction(entry, file, false, type), file, expected));
      }
    }
    return runs.stream();
  }

  private static void check(Run run, Batch batch) {
    batch.kernel(run.call.spec()).run(run.call.arguments());
    DType type = run.call.spec().output().slot().dtype();
    MemorySegment y = Bits.of(run.call.arguments().get("y"));
    MemorySegment expected = run.file.bytes(run.expected);
    if (type != DType.F32) {
      assertEquals(
          -1,
          expected.mismatch(y),
          () -> run.name + ": first wrong byte\n" + batch.describe(run.call.spec()));
      return;
    }
    double[] values = expected.toArray(JAVA_DOUBLE_UNALIGNED);
    float[] errors =
        run.file.names().contains("tolerance")
            ? run.file.bytes("tolerance").toArray(JAVA_FLOAT_UNALIGNED)
            : new float[values.length];
    assertEquals(values.length, run.call.results());
    for (int i = 0; i < values.length; i++) {
      int element = i;
      Interval right = Interval.around(values[i], errors[i]);
      double actual = Bits.value(type, y, i);
      assertTrue(
          right.contains(actual),
          () ->
              "%s: element %d is %s, not %s\n%s"
                  .formatted(run.name, element, actual, right, batch.describe(run.call.spec())));
    }
  }
}
