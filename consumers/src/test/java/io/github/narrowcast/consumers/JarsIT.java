package io.github.narrowcast.consumers;

import static java.util.stream.Collectors.toMap;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Exports;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the published jars hold. */
class JarsIT {
  @Test
  void theRuntimeExportsNothingInternalButTheSpi() {
    ModuleDescriptor runtime =
        ModuleFinder.of(jar("runtime", "")).find("io.github.narrowcast").orElseThrow().descriptor();
    assertEquals(
        Map.of(
            "io.github.narrowcast", Set.of(),
            "io.github.narrowcast.scalar", Set.of(),
            "io.github.narrowcast.spi", Set.of(),
            "io.github.narrowcast.tile", Set.of("io.github.narrowcast.x86")),
        runtime.exports().stream().collect(toMap(Exports::source, Exports::targets)));
  }

  @ParameterizedTest
  @CsvSource({
    "runtime, Tensor",
    "runtime-x86, x86/X86Accelerator",
    "dsl-annotations, dsl/Contract",
    "dsl-processor, processor/KernelProcessor",
    "toolkit, toolkit/CastKernelsImpl"
  })
  void sourcesAndJavadocLieBesideEachJar(String artifact, String type) throws IOException {
    try (ZipFile sources = new ZipFile(jar(artifact, "-sources").toFile());
        ZipFile javadoc = new ZipFile(jar(artifact, "-javadoc").toFile())) {
      assertNotNull(sources.getEntry("io/github/narrowcast/" + type + ".java"));
      assertNotNull(javadoc.getEntry("index.html"));
    }
  }

  private static Path jar(String artifact, String classifier) {
    String version = System.getProperty("narrowcast.version");
    return Page.ROOT.resolve(artifact, "target", artifact + "-" + version + classifier + ".jar");
  }
}
