package io.github.narrowcast.conformance.spec;

import java.util.List;
import java.util.stream.Stream;

/** An input or output, whose real values are {@code (stored - zero) * scales}. */
public sealed interface Operand permits Input, Output {
  Slot slot();

  /** The zero point, or null. */
  Side zero();

  List<Side> scales();

  /** The zero point and the scales. */
  default Stream<Side> sides() {
    return Stream.concat(Stream.ofNullable(zero()), scales().stream());
  }
}
