package io.github.narrowcast;

/** A measure of how far apart two vectors are. */
public enum Metric {
  /** The sum of squared differences: an i32 for integers without scales, otherwise an f32. */
  SQUARED_L2,
  /** One minus {@link #COSINE_SIMILARITY}, as in SciPy: 0 for one direction, 2 for opposites. */
  COSINE,
  /** The dot product over the product of the norms, as an f32. It is NaN for a zero vector. */
  COSINE_SIMILARITY
}
