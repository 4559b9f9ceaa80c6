package io.github.narrowcast.toolkit;

import io.github.narrowcast.Storage;
import io.github.narrowcast.Tensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;

/**
 * An open safetensors or GGUF file. Opening reads and checks the header alone; tensors are
 * read-only views of the mapped file, which any thread may use until {@link #close}.
 *
 * {@snippet :
 * try (ModelFile file = ModelFile.open(Path.of("model.gguf"))) {
 *   Tensor<Q4_0> weight = file.tensor("output.weight").as(Q4_0.class);
 * }
 * }
 *
 * <p>A file must not be changed in place while it is open.
 */
public final class ModelFile implements AutoCloseable {
  private final Path path;
  private final Arena arena;
  private final Contents contents;

  /** Reads one kind of file; the arena is there for any further files that it names. */
  interface Reader {
    Contents read(MappedFile file, Arena arena) throws IOException;
  }

  private ModelFile(Path path, Arena arena, Contents contents) {
    this.path = path;
    this.arena = arena;
    this.contents = contents;
  }

  /**
   * Opens a GGUF file, a safetensors file or the {@code *.index.json} of a sharded checkpoint.
   *
   * @param path the file
   * @return the open file
   * @throws ModelFileException if it is truncated, inconsistent, of another kind or past a limit
   * @throws IOException if it cannot be read
   */
  public static ModelFile open(Path path) throws IOException {
    return open(
        path,
        (file, arena) ->
            file.hasAt(0, GgufReader.MAGIC) || path.toString().endsWith(".gguf")
                ? GgufReader.read(file)
                : Safetensors.read(file, arena));
  }

  @SuppressWarnings("MustBeClosedChecker") // The file that is returned owns the arena.
  static ModelFile open(Path path, Reader reader) throws IOException {
    Objects.requireNonNull(path, "path");
    Arena arena = Arena.ofShared();
    try {
      return new ModelFile(path, arena, reader.read(MappedFile.map(path, arena), arena));
    } catch (Throwable failure) {
      arena.close();
      throw failure;
    }
  }

  /** {@return the names of all tensors, in the order of the header or index} */
  public Set<String> names() {
    return Collections.unmodifiableSet(contents.tensors().keySet());
  }

  /**
   * {@return the type, shape and size of a tensor}
   *
   * @param name one of {@link #names}
   * @throws NoSuchElementException if there is no such tensor
   */
  public TensorInfo info(String name) {
    TensorInfo info = contents.tensors().get(Objects.requireNonNull(name, "name"));
    if (info == null) {
      String first = String.join(", ", names().stream().limit(3).toList());
      throw new NoSuchElementException(
          "%s: no tensor is named '%s'; it has [%s%s]"
              .formatted(path, name, first, names().size() > 3 ? ", ..." : ""));
    }
    return info;
  }

  /**
   * {@return a tensor, where it is mapped} {@link Tensor#as} gives it a static type.
   *
   * @param name one of {@link #names}
   * @throws NoSuchElementException if there is no such tensor
   * @throws UnsupportedOperationException if Narrowcast lacks its type; {@link #bytes} still works
   * @throws IllegalStateException if the file is closed
   */
  public Tensor<?> tensor(String name) {
    TensorInfo info = info(name);
    Storage storage = info.storage();
    if (storage == null) {
      throw new UnsupportedOperationException(
          "%s: tensor '%s' is %s, a type that Narrowcast lacks".formatted(path, name, info.type()));
    }
    return Tensor.wrap(storage, bytes(name), info.shape());
  }

  /**
   * {@return the bytes of a tensor of any type, where they are mapped} They may be unaligned.
   *
   * @param name one of {@link #names}
   * @throws NoSuchElementException if there is no such tensor
   * @throws IllegalStateException if the file is closed
   */
  public MemorySegment bytes(String name) {
    if (!arena.scope().isAlive()) {
      throw new IllegalStateException(path + ": the file is closed");
    }
    return info(name).bytes();
  }

  /**
   * {@return the metadata, in the file's order} Safetensors values are strings. A GGUF value is a
   * {@code String}, {@code Boolean}, {@code Float}, {@code Double}, {@code Long} (for integers of
   * every width, but a {@code BigInteger} from 2<sup>63</sup> up) or a {@code List} of those.
   */
  public Map<String, Object> metadata() {
    return Collections.unmodifiableMap(contents.metadata());
  }

  /** Unmaps the file, if it is still open. Its tensors then throw {@link IllegalStateException}. */
  @Override
  public synchronized void close() {
    if (arena.scope().isAlive()) {
      arena.close();
    }
  }

  /** {@return the path and the number of tensors} */
  @Override
  public String toString() {
    return path + " (" + names().size() + " tensors)";
  }
}
