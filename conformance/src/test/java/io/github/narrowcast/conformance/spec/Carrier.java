package io.github.narrowcast.conformance.spec;

/** The kind of Java value that holds an operand. */
public enum Carrier {
  ARRAY,
  SEGMENT,
  TENSOR,
  PRIMITIVE,
  RETURN;

  public boolean isRaw() {
    return this == ARRAY || this == SEGMENT;
  }
}
