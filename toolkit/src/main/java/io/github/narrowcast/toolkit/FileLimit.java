package io.github.narrowcast.toolkit;

/** The most that a model file may declare. Each is checked before anything is sized by it. */
enum FileLimit {
  HEADER_BYTES(100_000_000, "bytes of header"),
  TENSORS(1_000_000, "tensors"),
  METADATA_KEYS(1_000_000, "metadata keys"),
  JSON_KEYS(1_000_000, "keys in one JSON object"),
  ARRAY_ITEMS(5_000_000, "items in metadata arrays"),
  NESTING(16, "levels of nesting"),
  SHARDS(10_000, "shards"),
  GGUF_AXES(4, "axes in a tensor");

  private final int max;
  private final String unit;

  FileLimit(int max, String unit) {
    this.max = max;
    this.unit = unit;
  }

  int max() {
    return max;
  }

  /** Counts in files are unsigned, so a negative one is huge. */
  boolean allows(long count) {
    return count >= 0 && count <= max;
  }

  String refusal(long count) {
    return Long.toUnsignedString(count) + " " + unit + " exceed the limit of " + max;
  }
}
