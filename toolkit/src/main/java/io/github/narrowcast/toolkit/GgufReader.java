package io.github.narrowcast.toolkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Reads a GGUF header from front to back, then checks where its tensors lie. */
final class GgufReader {
  static final String MAGIC = "GGUF";

  private static final long DEFAULT_ALIGNMENT = 32;

  private final MappedFile file;
  private long position = MAGIC.length();
  private long arrayItems;

  /** The type of a metadata value. The ordinal is its id in the file. */
  private enum ValueType {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    F32,
    BOOL,
    STRING,
    ARRAY,
    U64,
    I64,
    F64;

    static final List<ValueType> BY_ID = List.of(values());
  }

  /** A tensor as the header declares it. The offset counts from the start of the data. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and never seen outside this class.
  private record Declared(String name, FileType type, long[] shape, long offset) {}

  private GgufReader(MappedFile file) {
    this.file = file;
  }

  static Contents read(MappedFile file) throws ModelFileException {
    if (!file.hasAt(0, MAGIC)) {
      throw file.error("is not a GGUF file: it does not start with 'GGUF'");
    }
    return new GgufReader(file).contents();
  }

  private Contents contents() throws ModelFileException {
    checkVersion((int) unsigned(4));
    long tensorCount = unsigned(8);
    long keyCount = unsigned(8);
    file.limit(FileLimit.TENSORS, tensorCount);
    file.limit(FileLimit.METADATA_KEYS, keyCount);

    Map<String, Object> metadata = new LinkedHashMap<>();
    for (long i = 0; i < keyCount; i++) {
      String key = string();
      if (metadata.put(key, value(key, valueType(key), 0)) != null) {
        throw file.error("has two metadata keys named '" + key + "'");
      }
    }
    long alignment = alignment(metadata);
    List<Declared> declared = new ArrayList<>();
    for (long i = 0; i < tensorCount; i++) {
      declared.add(tensor(alignment));
    }
    Map<String, TensorInfo> tensors =
        locate(declared, Math.ceilDiv(position, alignment) * alignment);
    file.checkDisjoint(tensors);
    return new Contents(tensors, metadata);
  }

  private void checkVersion(int version) throws ModelFileException {
    if (version != 0 && (version & 0xFFFF) == 0) {
      throw file.error("is big-endian GGUF; only little-endian files can be read");
    }
    if (version != 2 && version != 3) {
      throw file.error("is GGUF version " + version + "; only versions 2 and 3 can be read");
    }
  }

  private long alignment(Map<String, Object> metadata) throws ModelFileException {
    Object value = metadata.getOrDefault("general.alignment", DEFAULT_ALIGNMENT);
    if (value instanceof Long alignment && alignment > 0 && Long.bitCount(alignment) == 1) {
      return alignment;
    }
    throw file.error("general.alignment is " + value + ", not an integer power of two");
  }

  private Declared tensor(long alignment) throws ModelFileException {
    String name = string();
    long rank = unsigned(4);
    file.limit(FileLimit.GGUF_AXES, rank);
    long[] shape = new long[(int) rank];
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      shape[axis] = unsigned(8);
    }
    FileType type = GgufTypes.withId((int) unsigned(4));
    long offset = unsigned(8);
    if (offset < 0 || offset % alignment != 0) {
      throw file.error(
          "tensor '%s' has offset %s, which is not a multiple of %s below 2^63"
              .formatted(name, Long.toUnsignedString(offset), alignment));
    }
    return new Declared(name, type, shape, offset);
  }

  private Map<String, TensorInfo> locate(List<Declared> declared, long dataStart)
      throws ModelFileException {
    NavigableSet<Long> offsets = new TreeSet<>();
    declared.forEach(tensor -> offsets.add(tensor.offset()));
    Map<String, TensorInfo> tensors = new LinkedHashMap<>();
    for (Declared tensor : declared) {
      long size = tensor.type().byteSize(file, tensor.name(), tensor.shape());
      if (!tensor.type().hasKnownSize() && Arrays.stream(tensor.shape()).allMatch(n -> n > 0)) {
        // A type from a newer writer: all that is known is that it ends before the next tensor.
        Long next = offsets.higher(tensor.offset());
        size = Math.max(0, (next == null ? file.size() - dataStart : next) - tensor.offset());
      }
      MemorySegment bytes =
          file.slice(dataStart + tensor.offset(), size, "tensor '" + tensor.name() + "'");
      if (tensors.put(tensor.name(), new TensorInfo(tensor.type(), tensor.shape(), bytes))
          != null) {
        throw file.error("has two tensors named '" + tensor.name() + "'");
      }
    }
    return tensors;
  }

  private Object value(String key, ValueType type, int depth) throws ModelFileException {
    return switch (type) {
      case U8 -> unsigned(1);
      case U16 -> unsigned(2);
      case U32 -> unsigned(4);
      case U64 -> unsignedLong();
      case I8 -> (long) (byte) unsigned(1);
      case I16 -> (long) (short) unsigned(2);
      case I32 -> (long) (int) unsigned(4);
      case I64 -> unsigned(8);
      case F32 -> Float.intBitsToFloat((int) unsigned(4));
      case F64 -> Double.longBitsToDouble(unsigned(8));
      case BOOL -> unsigned(1) != 0;
      case STRING -> string();
      case ARRAY -> array(key, depth + 1);
    };
  }

  private List<Object> array(String key, int depth) throws ModelFileException {
    file.limit(FileLimit.NESTING, depth);
    ValueType type = valueType(key);
    long count = unsigned(8);
    file.limit(FileLimit.ARRAY_ITEMS, count);
    arrayItems += count;
    file.limit(FileLimit.ARRAY_ITEMS, arrayItems);
    List<Object> items = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      items.add(value(key, type, depth));
    }
    return Collections.unmodifiableList(items);
  }

  private ValueType valueType(String key) throws ModelFileException {
    long id = unsigned(4);
    if (id >= ValueType.BY_ID.size()) {
      throw file.error("metadata key '" + key + "' has the unknown value type " + id);
    }
    return ValueType.BY_ID.get((int) id);
  }

  /** Vocabularies hold fragments of characters, so bad UTF-8 is replaced and not refused. */
  private String string() throws ModelFileException {
    return new String(next(unsigned(8)).toArray(ValueLayout.JAVA_BYTE), UTF_8);
  }

  private Number unsignedLong() throws ModelFileException {
    long bits = unsigned(8);
    return bits >= 0 ? Long.valueOf(bits) : new BigInteger(Long.toUnsignedString(bits));
  }

  private long unsigned(int byteCount) throws ModelFileException {
    MemorySegment bytes = next(byteCount);
    long bits = 0;
    for (int i = byteCount - 1; i >= 0; i--) {
      bits = (bits << Byte.SIZE) | Byte.toUnsignedLong(bytes.get(ValueLayout.JAVA_BYTE, i));
    }
    return bits;
  }

  private MemorySegment next(long byteCount) throws ModelFileException {
    MemorySegment bytes = file.slice(position, byteCount, "the header");
    position += byteCount;
    file.limit(FileLimit.HEADER_BYTES, position);
    return bytes;
  }
}
