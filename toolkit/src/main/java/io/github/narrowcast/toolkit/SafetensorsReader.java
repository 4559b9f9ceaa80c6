package io.github.narrowcast.toolkit;

import io.github.narrowcast.Tensor;
import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the header of one safetensors file and checks that its tensors tile the data. */
final class SafetensorsReader {
  static final String METADATA_KEY = "__metadata__";
  static final ValueLayout.OfLong HEADER_LENGTH =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  private final MappedFile file;
  private final long dataStart;
  private final Map<String, TensorInfo> tensors = new LinkedHashMap<>();
  private final Map<String, Object> metadata = new LinkedHashMap<>();

  private SafetensorsReader(MappedFile file, long dataStart) {
    this.file = file;
    this.dataStart = dataStart;
  }

  static Contents read(MappedFile file) throws IOException {
    long headerLength = file.slice(0, Long.BYTES, "the header").get(HEADER_LENGTH, 0);
    if (!FileLimit.HEADER_BYTES.allows(headerLength) && !file.hasAt(Long.BYTES, "{")) {
      throw file.error(otherKind(file));
    }
    SafetensorsReader reader = new SafetensorsReader(file, Long.BYTES + headerLength);
    JsonHeader.read(file, Long.BYTES, headerLength, reader::member);
    reader.checkTiling();
    return new Contents(reader.tensors, reader.metadata);
  }

  private static String otherKind(MappedFile file) {
    if (file.hasAt(0, GgufReader.MAGIC)) {
      return "is a GGUF file, not a safetensors file";
    }
    if (file.hasAt(0, "PK")) {
      return "is a ZIP archive, as PyTorch saves, not a safetensors file";
    }
    return "is not a safetensors file: it does not start with the length of a JSON header";
  }

  private void member(String name, JsonHeader value) throws IOException {
    if (!name.equals(METADATA_KEY)) {
      Entry entry = new Entry(name);
      value.object("tensor '" + name + "'", entry::field);
      tensors.put(name, entry.locate());
    } else if (!value.isNull()) {
      value.object(
          METADATA_KEY, (key, text) -> metadata.put(key, text.string("metadata '" + key + "'")));
    }
  }

  private void checkTiling() throws ModelFileException {
    file.checkDisjoint(tensors);
    long unused =
        file.size() - dataStart - tensors.values().stream().mapToLong(TensorInfo::byteSize).sum();
    if (unused != 0) {
      throw file.error("has " + unused + " bytes of data that belong to no tensor");
    }
  }

  /** The fields of one tensor, which come in any order. */
  private final class Entry {
    private final String name;
    private @Nullable FileType type;
    private long @Nullable [] shape;
    private long @Nullable [] offsets;

    Entry(String name) {
      this.name = name;
    }

    void field(String key, JsonHeader value) throws IOException {
      String what = key + " of tensor '" + name + "'";
      switch (key) {
        case "dtype" -> type = SafetensorsTypes.named(value.string(what));
        case "shape" -> shape = value.naturals(what, Tensor.MAX_RANK);
        case "data_offsets" -> offsets = value.naturals(what, 2);
        default -> value.skip();
      }
    }

    TensorInfo locate() throws ModelFileException {
      String what = "tensor '" + name + "'";
      if (type == null || shape == null || offsets == null) {
        String missing = type == null ? "dtype" : shape == null ? "shape" : "data_offsets";
        throw file.error(what + " has no " + missing);
      }
      if (offsets.length != 2 || offsets[0] > offsets[1]) {
        throw file.error(
            what + " has data_offsets " + Arrays.toString(offsets) + ", not [begin, end]");
      }
      long size = offsets[1] - offsets[0];
      long needed = type.byteSize(file, name, shape);
      if (type.hasKnownSize() && needed != size) {
        throw file.error(
            "%s, %s %s, needs %s bytes but its data_offsets span %s"
                .formatted(what, type.name(), Arrays.toString(shape), needed, size));
      }
      return new TensorInfo(type, shape, file.slice(dataStart + offsets[0], size, what));
    }
  }
}
