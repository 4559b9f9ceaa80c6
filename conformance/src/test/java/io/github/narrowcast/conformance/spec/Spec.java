package io.github.narrowcast.conformance.spec;

import java.util.List;
import java.util.stream.Collectors;

/** One kernel declaration, as a value from which a test writes source and computes results. */
public sealed interface Spec permits Product, Conversion {
  /** The name of the kernel method, and so of an output that it returns. */
  String METHOD = "run";

  List<Input> inputs();

  Output output();

  Extents extents();

  /** Every axis, in the order in which the inputs first name them. */
  default String axes() {
    return inputs().stream()
        .flatMapToInt(input -> input.slot().axes().chars())
        .distinct()
        .mapToObj(Character::toString)
        .collect(Collectors.joining());
  }
}
