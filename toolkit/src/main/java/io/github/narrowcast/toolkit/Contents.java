package io.github.narrowcast.toolkit;

import java.util.Map;

/** What a reader found in a file. Both maps keep the file's order. */
record Contents(Map<String, TensorInfo> tensors, Map<String, Object> metadata) {}
