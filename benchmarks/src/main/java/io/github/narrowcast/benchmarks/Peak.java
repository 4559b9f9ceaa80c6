package io.github.narrowcast.benchmarks;

/** The fastest kind of multiply-add that can do a case's arithmetic. */
enum Peak {
  /** The case is not bound by arithmetic. */
  NONE,
  F32,
  BF16,
  INT8
}
