package io.github.narrowcast.processor.model;

/** The kind of Java value that holds an operand. */
public enum Carrier {
  ARRAY,
  SEGMENT,
  TENSOR,
  /** An {@code int} or {@code float} side operand. */
  PRIMITIVE,
  /** A {@code Packed} parameter, or a side operand that travels inside one. */
  PACKED,
  /** The method's return value. */
  RETURN
}
