package io.github.narrowcast.toolkit;

import static java.util.stream.Collectors.toUnmodifiableMap;

import io.github.narrowcast.DType;
import io.github.narrowcast.Storage;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The safetensors dtypes. Those that Narrowcast lacks are here so that their sizes are checked. */
final class SafetensorsTypes {
  private static final Map<String, FileType> BY_NAME =
      Stream.of(
              FileType.of("I8", DType.I8),
              FileType.of("U8", DType.U8),
              FileType.of("I16", DType.I16),
              FileType.of("I32", DType.I32),
              FileType.of("F4", DType.F4E2M1),
              FileType.of("F8_E4M3", DType.F8E4M3),
              FileType.of("F8_E5M2", DType.F8E5M2),
              FileType.of("F8_E8M0", DType.E8M0),
              FileType.of("BF16", DType.BF16),
              FileType.of("F16", DType.F16),
              FileType.of("F32", DType.F32),
              FileType.opaque("BOOL", 1, 8),
              FileType.opaque("U16", 1, 16),
              FileType.opaque("U32", 1, 32),
              FileType.opaque("I64", 1, 64),
              FileType.opaque("U64", 1, 64),
              FileType.opaque("F64", 1, 64),
              FileType.opaque("C64", 1, 64),
              FileType.opaque("F6_E2M3", 1, 6),
              FileType.opaque("F6_E3M2", 1, 6),
              FileType.opaque("F8_E4M3FNUZ", 1, 8),
              FileType.opaque("F8_E5M2FNUZ", 1, 8))
          .collect(toUnmodifiableMap(FileType::name, type -> type));

  private SafetensorsTypes() {}

  static FileType named(String name) {
    return BY_NAME.getOrDefault(name, FileType.unknown(name));
  }

  static Optional<FileType> storing(Storage storage) {
    return BY_NAME.values().stream().filter(type -> storage.equals(type.storage())).findAny();
  }
}
