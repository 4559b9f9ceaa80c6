package io.github.narrowcast.benchmarks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
  @Test
  void aRunWritesItsReport(@TempDir Path out) throws IOException {
    String name = "search/i8/dot/1x256x1024";
    assertEquals(
        0, Main.run("targets", "-c", "portable", "-f", name, "--clean", "--out", out.toString()));

    JsonNode report = Wire.JSON.readTree(out.resolve("report.json").toFile());
    assertEquals(name, report.at("/rows/0/name").asText());
    assertEquals("Lucene i8/dot", report.at("/rows/0/peers/0/name").asText());
    assertEquals(11, report.at("/rows/0/ours/samples").size());
    assertEquals("Speed over Lucene", report.at("/targets/0/title").asText());
    assertTrue(
        Files.readString(out.resolve("report.md")).contains("| Speed over Lucene | " + name));
    assertTrue(Files.size(out.resolve("chart.png")) > 0);
  }

  @Test
  void badArgumentsAreRefused() throws IOException {
    assertEquals(2, Main.run("-f", "no such case"));
    assertEquals(2, Main.run("--shape", "3x4"));
    assertEquals(2, Main.run("slow"));
    assertEquals(2, Main.run("--quantile", "2"));
  }

  @Test
  void theSeedAloneDecidesTheDrawnShapes() {
    assertEquals(names(1), names(1));
    assertNotEquals(names(1), names(2));
  }

  private static List<String> names(long seed) {
    return new Catalog(seed, List.of())
        .entries().stream().map(entry -> entry.subject().name()).toList();
  }
}
