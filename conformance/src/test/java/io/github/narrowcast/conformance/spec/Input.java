package io.github.narrowcast.conformance.spec;

import io.github.narrowcast.DType;
import java.util.List;

/**
 * An {@code @In} operand.
 *
 * @param as the staging type, or null
 * @param quantized whether the kernel rounds it to Q8_0
 */
public record Input(Slot slot, Side zero, List<Side> scales, DType as, boolean quantized, Use use)
    implements Operand {
  /** How the operand reaches the kernel. */
  public enum Use {
    WHOLE,
    LISTED_ROWS,
    PACKED,
    /** Packed without its zero point and scales, which each call passes. */
    PACKED_BARE;

    public boolean isPacked() {
      return this == PACKED || this == PACKED_BARE;
    }
  }

  public Input(Slot slot, Side zero, List<Side> scales) {
    this(slot, zero, scales, null, false, Use.WHOLE);
  }

  public boolean isStagedAsInteger() {
    return (as == null ? slot.dtype() : as).isInteger();
  }

  public String rowsName() {
    return slot.name() + "Rows";
  }
}
