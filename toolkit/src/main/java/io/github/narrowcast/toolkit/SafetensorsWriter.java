package io.github.narrowcast.toolkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.github.narrowcast.Tensor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Lays out a safetensors file. Construction checks everything, before any file is touched. */
final class SafetensorsWriter {
  private final List<Entry> entries = new ArrayList<>();
  private final byte[] header;

  private record Entry(String name, FileType type, Tensor<?> tensor) {}

  SafetensorsWriter(Map<String, ? extends Tensor<?>> tensors, Map<String, String> metadata)
      throws IOException {
    require(FileLimit.JSON_KEYS, tensors.size() + (metadata.isEmpty() ? 0L : 1L));
    require(FileLimit.JSON_KEYS, metadata.size());
    tensors.forEach((name, tensor) -> entries.add(entry(name, tensor)));
    // Widest first: after a header of whole words, every tensor is then aligned for its type.
    entries.sort(
        Comparator.comparingInt((Entry entry) -> -entry.type().blockBits())
            .thenComparing(Entry::name));
    header = header(metadata);
    require(FileLimit.HEADER_BYTES, header.length - (long) Long.BYTES);
  }

  void writeTo(OutputStream out) throws IOException {
    out.write(header);
    RowMajorOutput data = new RowMajorOutput(out);
    for (Entry entry : entries) {
      data.write(entry.tensor());
    }
  }

  private static Entry entry(String name, Tensor<?> tensor) {
    requireText(name, "a tensor's name");
    Objects.requireNonNull(tensor, () -> "tensor '" + name + "' is null");
    if (name.equals(SafetensorsReader.METADATA_KEY)) {
      throw new IllegalArgumentException("safetensors reserves the name " + name);
    }
    FileType type =
        SafetensorsTypes.storing(tensor.storage())
            .orElseThrow(() ->
                new IllegalArgumentException(
                    "tensor '%s' is %s, which safetensors lacks; write its bytes as U8"
                        .formatted(name, tensor.storage())));
    if (type.blockBits() < Byte.SIZE && tensor.length() % 2 != 0) {
      throw new IllegalArgumentException(
          "tensor '%s' has %s 4-bit elements, but safetensors needs whole bytes"
              .formatted(name, tensor.length()));
    }
    return new Entry(name, type, tensor);
  }

  /** The length of the JSON, then the JSON, padded with spaces to whole words. */
  private byte[] header(Map<String, String> metadata) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(new byte[Long.BYTES]);
    try (JsonGenerator json = JsonHeader.FACTORY.createGenerator(out)) {
      json.writeStartObject();
      if (!metadata.isEmpty()) {
        writeMetadata(json, metadata);
      }
      long offset = 0;
      for (Entry entry : entries) {
        offset = writeEntry(json, entry, offset);
      }
      json.writeEndObject();
    }
    while (out.size() % Long.BYTES != 0) {
      out.write(' ');
    }
    byte[] bytes = out.toByteArray();
    MemorySegment.ofArray(bytes)
        .set(SafetensorsReader.HEADER_LENGTH, 0, bytes.length - (long) Long.BYTES);
    return bytes;
  }

  private static void writeMetadata(JsonGenerator json, Map<String, String> metadata)
      throws IOException {
    metadata.forEach((key, value) -> {
      requireText(key, "a metadata key");
      requireText(value, "metadata '" + key + "'");
    });
    json.writeObjectFieldStart(SafetensorsReader.METADATA_KEY);
    for (Map.Entry<String, String> pair : new TreeMap<>(metadata).entrySet()) {
      json.writeStringField(pair.getKey(), pair.getValue());
    }
    json.writeEndObject();
  }

  /** Returns the offset at which the tensor ends. */
  private static long writeEntry(JsonGenerator json, Entry entry, long begin) throws IOException {
    long[] shape = entry.tensor().shape();
    long end = Math.addExact(begin, entry.tensor().storage().byteSize(entry.tensor().length()));
    json.writeObjectFieldStart(entry.name());
    json.writeStringField("dtype", entry.type().name());
    json.writeFieldName("shape");
    json.writeArray(shape, 0, shape.length);
    json.writeFieldName("data_offsets");
    json.writeArray(new long[] {begin, end}, 0, 2);
    json.writeEndObject();
    return end;
  }

  private static void requireText(String text, String what) {
    Objects.requireNonNull(text, () -> what + " is null");
    if (!UTF_8.newEncoder().canEncode(text)) {
      throw new IllegalArgumentException(what + " has an unpaired surrogate: " + text);
    }
  }

  private static void require(FileLimit limit, long count) {
    if (!limit.allows(count)) {
      throw new IllegalArgumentException(limit.refusal(count));
    }
  }
}
