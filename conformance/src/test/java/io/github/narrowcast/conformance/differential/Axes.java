package io.github.narrowcast.conformance.differential;

import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;

/** Strings of axis letters, and the points that they span. */
final class Axes {
  /** What one coordinate adds to a position. */
  interface Term {
    int of(char axis, int coordinate);
  }

  private Axes() {}

  static boolean has(String axes, int axis) {
    return axes.indexOf(axis) >= 0;
  }

  static String where(String axes, IntPredicate kept) {
    return axes.chars().filter(kept).mapToObj(Character::toString).collect(Collectors.joining());
  }

  static String without(String axes, String removed) {
    return where(axes, axis -> !has(removed, axis));
  }

  static char last(String axes) {
    return axes.charAt(axes.length() - 1);
  }

  /** The row-major stride of an axis, or 0 if it is not among {@code axes}. */
  static int stride(String axes, Map<Character, Integer> shape, char axis) {
    return has(axes, axis) ? count(axes.substring(axes.indexOf(axis) + 1), shape) : 0;
  }

  static int count(String axes, Map<Character, Integer> shape) {
    return axes.chars().map(axis -> shape.get((char) axis)).reduce(1, Math::multiplyExact);
  }

  /** For each point of {@code axes}, its index in the row-major order of {@code layout}. */
  static int[] indices(String axes, String layout, Map<Character, Integer> shape) {
    return positions(axes, shape, 0, (axis, i) -> i * stride(layout, shape, axis));
  }

  /** For each point in row-major order, {@code origin} plus the terms of its coordinates. */
  static int[] positions(String axes, Map<Character, Integer> shape, int origin, Term term) {
    int[] positions = {origin};
    for (int a = 0; a < axes.length(); a++) {
      char axis = axes.charAt(a);
      int extent = shape.get(axis);
      int[] longer = new int[positions.length * extent];
      for (int coordinate = 0; coordinate < extent; coordinate++) {
        int step = term.of(axis, coordinate);
        for (int i = 0; i < positions.length; i++) {
          longer[i * extent + coordinate] = positions[i] + step;
        }
      }
      positions = longer;
    }
    return positions;
  }
}
