package io.github.narrowcast.tile;

/**
 * Where a {@link VectorRounding} leaves the codes of each group and its three sides: the float
 * {@code scale}, the int {@code -zero * sum(codes)}, and the float {@code scale * sum(codes)}.
 *
 * @param form the loops that read them
 * @param group the elements under one scale of w: 16 or 32
 * @param zero the code of w that stands for zero
 */
public record RoundedLayout(Form form, int group, int zero) {
  /** The arrangements of codes and sides. */
  public enum Form {
    /** Steps of a row of A, as in a {@link ScaledLayout}. */
    STEPS,

    /** A vector of {@link RowLayout.Blocks}, which also suits a {@link RowLayout.Scaled} of I8. */
    VECTOR,

    /** A split vector of {@link RowLayout.Scaled}, whose only sides are scales. */
    SPLIT_VECTOR
  }

  /** Refuses a layout that has no loop. */
  public RoundedLayout {
    ScaledLayout.requireGroup(group);
  }
}
