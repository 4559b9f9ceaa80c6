package io.github.narrowcast.x86;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The instruction sets that loops are written for, from the least to the most capable. */
enum Level {
  OFF,
  AVX2,
  AVX_VNNI,
  AVX512_VNNI,
  AVX512_BF16;

  /** The system property that names the highest level to use. */
  static final String PROPERTY = "narrowcast.x86";

  /** Reads a value of the property; none means no cap. */
  static Level cap(@Nullable String value) {
    if (value == null || value.isBlank()) {
      return AVX512_BF16;
    }
    for (Level level : values()) {
      if (level.toString().equalsIgnoreCase(value.strip().replace('_', '-'))) {
        return level;
      }
    }
    throw new IllegalArgumentException(
        "The system property %s is \"%s\"; it must be one of %s"
            .formatted(PROPERTY, value, Arrays.toString(values())));
  }

  boolean atLeast(Level other) {
    return compareTo(other) >= 0;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
