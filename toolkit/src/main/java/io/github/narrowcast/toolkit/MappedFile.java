package io.github.narrowcast.toolkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The read-only bytes of one file, with the checks and the errors that every reader needs. */
record MappedFile(Path path, MemorySegment bytes) {
  static MappedFile map(Path path, Arena arena) throws IOException {
    MappedFile file;
    try {
      // Opening a pipe would block, so this comes first.
      BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
      if (!attributes.isRegularFile()) {
        throw new ModelFileException(
            path,
            attributes.isDirectory()
                ? "is a folder; name a .safetensors, .index.json or .gguf file in it"
                : "is not a regular file, so it cannot be mapped");
      }
      try (FileChannel channel = FileChannel.open(path)) {
        file =
            new MappedFile(
                path, channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena));
      }
    } catch (NoSuchFileException e) {
      throw new NoSuchFileException(e.getFile(), null, "no such file");
    } catch (AccessDeniedException e) {
      throw new AccessDeniedException(e.getFile(), null, "permission denied");
    }
    if (file.size() == 0) {
      throw file.error("is empty");
    }
    if (file.hasAt(0, "version https://git-lfs")) {
      throw file.error("is a Git LFS pointer, not the file itself; fetch it with 'git lfs pull'");
    }
    return file;
  }

  long size() {
    return bytes.byteSize();
  }

  boolean hasAt(long offset, String magic) {
    MemorySegment expected = MemorySegment.ofArray(magic.getBytes(ISO_8859_1));
    return offset + magic.length() <= size()
        && bytes.asSlice(offset, magic.length()).mismatch(expected) < 0;
  }

  /** The bytes at an offset and of a length that the file itself gave, both unsigned. */
  MemorySegment slice(long offset, long length, String what) throws ModelFileException {
    if (offset < 0 || length < 0 || length > size() - offset) {
      throw error(
          "is truncated: %s needs %s bytes from byte %s, but the file has %s"
              .formatted(
                  what, Long.toUnsignedString(length), Long.toUnsignedString(offset), size()));
    }
    return bytes.asSlice(offset, length);
  }

  /** Checks that no byte belongs to two of these tensors, all slices of this file. */
  void checkDisjoint(Map<String, TensorInfo> tensors) throws ModelFileException {
    List<Map.Entry<String, TensorInfo>> inOrder =
        tensors.entrySet().stream()
            .filter(tensor -> tensor.getValue().byteSize() > 0)
            .sorted(Comparator.comparingLong(tensor -> tensor.getValue().bytes().address()))
            .toList();
    for (int i = 1; i < inOrder.size(); i++) {
      Map.Entry<String, TensorInfo> first = inOrder.get(i - 1);
      Map.Entry<String, TensorInfo> second = inOrder.get(i);
      if (first.getValue().bytes().asOverlappingSlice(second.getValue().bytes()).isPresent()) {
        throw error("tensors '%s' and '%s' overlap".formatted(first.getKey(), second.getKey()));
      }
    }
  }

  void limit(FileLimit limit, long count) throws ModelFileException {
    if (!limit.allows(count)) {
      throw error(limit.refusal(count));
    }
  }

  ModelFileException error(String reason) {
    return new ModelFileException(path, reason);
  }
}
