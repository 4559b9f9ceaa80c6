package io.github.narrowcast.conformance.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.narrowcast.DType;
import io.github.narrowcast.toolkit.ModelFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Locale;

/** The oracle's files among the test resources. */
final class Vectors {
  private Vectors() {}

  static JsonNode json(String file) {
    try {
      return new ObjectMapper().readTree(path(file).toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static ModelFile open(String file) {
    try {
      return ModelFile.open(path(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static DType dtype(JsonNode name) {
    return DType.valueOf(name.asText().toUpperCase(Locale.ROOT));
  }

  private static Path path(String file) {
    return Path.of(URI.create(Vectors.class.getResource("/oracle/" + file).toString()));
  }
}
