package io.github.narrowcast;

/** The set of contractions that an interface may declare. */
public enum Profile {
  /** Everything that the type rules allow. */
  GENERAL,
  /**
   * What furiosa-opt-std 0.5.0 admits: pairs within {I4, I5}, within {I8, I9}, or BF16, F8E4M3 or
   * F8E5M2 with itself; zero points on I4 and I8; and F4E2M1 staged as F8E4M3 or F8E4M3 as BF16.
   */
  NPU
}
