package io.github.narrowcast.benchmarks;

import io.github.narrowcast.DType;
import io.github.narrowcast.Storage;
import io.github.narrowcast.benchmarks.Buffer.Placement;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The memory and sessions of one case, released together when it has been timed. */
final class Resources implements AutoCloseable {
  private static final int CACHE_LINE = 64;

  private final Arena arena = Arena.ofShared();
  private final Deque<AutoCloseable> open = new ArrayDeque<>(List.of(arena));

  /** Returns a buffer of zeros. */
  Buffer allocate(Storage storage, long length, Placement placement) {
    long bytes = storage.byteSize(length);
    return new Buffer(
        storage,
        switch (placement) {
          case HEAP -> array(storage, length);
          case NATIVE -> arena.allocate(bytes, CACHE_LINE);
          case MAPPED -> map(bytes);
        });
  }

  private static MemorySegment array(Storage storage, long length) {
    int count = Math.toIntExact(length);
    return switch (storage) {
      case DType.F32 -> MemorySegment.ofArray(new float[count]);
      case DType.I32 -> MemorySegment.ofArray(new int[count]);
      case DType.BF16, DType.F16, DType.I16 -> MemorySegment.ofArray(new short[count]);
      default -> MemorySegment.ofArray(new byte[Math.toIntExact(storage.byteSize(length))]);
    };
  }

  private MemorySegment map(long bytes) {
    try (FileChannel file =
        FileChannel.open(
            Files.createTempFile("narrowcast", ".bin"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE)) {
      return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Closes {@code resource} with the rest, before anything that was kept earlier. */
  <T extends AutoCloseable> T keep(T resource) {
    open.push(resource);
    return resource;
  }

  @Override
  public void close() {
    try {
      while (!open.isEmpty()) {
        open.pop().close();
      }
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
