package io.github.narrowcast.toolkit;

import java.io.IOException;
import java.nio.file.Path;

/** Reads GGUF files: versions 2 and 3, little-endian. */
public final class Gguf {
  private Gguf() {}

  /**
   * Maps a file. Shapes are outermost first, the reverse of how GGUF lists them.
   *
   * @param path the file
   * @return the open file
   * @throws ModelFileException if it is truncated, inconsistent, of another kind or past a limit
   * @throws IOException if it cannot be read
   */
  public static ModelFile open(Path path) throws IOException {
    return ModelFile.open(path, (file, _) -> GgufReader.read(file));
  }
}
