package io.github.narrowcast.conformance.spec;

import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Where a kernel's extents come from, besides its operands.
 *
 * @param passed the axes that have a parameter
 * @param wide whether extents, offsets and strides are {@code long}
 */
public record Extents(SortedMap<Character, Integer> fixed, String passed, boolean wide) {
  public Extents(String passed) {
    this(new TreeMap<>(), passed, false);
  }
}
