package io.github.narrowcast.toolkit;

import io.github.narrowcast.Tensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.Map;

/** Reads and writes safetensors files. */
public final class Safetensors {
  private Safetensors() {}

  /**
   * Maps a file or, if its name ends in {@code .json}, all the shards that this index lists. Shard
   * names must stay inside the index's folder; the files there may be symbolic links.
   *
   * @param path a {@code *.safetensors} or {@code *.index.json} file
   * @return the open file
   * @throws ModelFileException if it is truncated, inconsistent, of another kind or past a limit
   * @throws IOException if it cannot be read
   */
  public static ModelFile open(Path path) throws IOException {
    return ModelFile.open(path, Safetensors::read);
  }

  static Contents read(MappedFile file, Arena arena) throws IOException {
    return file.path().toString().endsWith(".json")
        ? ShardIndex.read(file, arena)
        : SafetensorsReader.read(file);
  }

  /**
   * Writes a file without metadata, as {@link #write(Path, Map, Map)} does.
   *
   * @param path the file to create or replace
   * @param tensors the tensors by name
   * @throws IOException if the file cannot be written
   */
  public static void write(Path path, Map<String, ? extends Tensor<?>> tensors) throws IOException {
    write(path, tensors, Map.of());
  }

  /**
   * Writes a file atomically: {@code path} holds either what it held before or the whole new file.
   * Views of any strides are written row-major. The bytes do not depend on the order of the maps.
   *
   * @param path the file to create or replace; a symbolic link is replaced, not followed
   * @param tensors the tensors by name
   * @param metadata text to keep beside them
   * @throws IllegalArgumentException for what safetensors cannot hold: a 4-bit integer, a block
   *     format, an odd number of 4-bit floats, or a tensor named {@code __metadata__}
   * @throws IOException if the file cannot be written
   */
  public static void write(
      Path path, Map<String, ? extends Tensor<?>> tensors, Map<String, String> metadata)
      throws IOException {
    SafetensorsWriter writer = new SafetensorsWriter(tensors, metadata);
    AtomicFile.write(path, writer::writeTo);
  }
}
