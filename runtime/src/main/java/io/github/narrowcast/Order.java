package io.github.narrowcast;

/** The order in which a float sum adds its terms. */
public enum Order {
  /** Whatever is fastest. On one machine and path, a shape always gives the same bits. */
  ANY,
  /** The plain loop: multiply, round, add, term by term. Every machine gives the same bits. */
  SEQUENTIAL
}
