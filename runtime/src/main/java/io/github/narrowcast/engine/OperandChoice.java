package io.github.narrowcast.engine;

import io.github.narrowcast.DType;
import io.github.narrowcast.spi.Role;
import io.github.narrowcast.tile.Accelerator;

/** Decides which input of a product is w: the one that is streamed, or laid out in panels. */
final class OperandChoice {
  private OperandChoice() {}

  /** Decides once the grid has its k, and given the inner free axis of each input. */
  static boolean firstIsW(Frame frame, int aAxis, int bAxis) {
    Plan plan = frame.plan;
    if (frame.packedPanels() != null) {
      return plan.a.packed;
    }
    if (plan.freeAxes(plan.a) == 0 || plan.freeAxes(plan.b) == 0) {
      return plan.freeAxes(plan.a) != 0;
    }
    if ((plan.a.quantized || plan.b.quantized) && Acceleration.active() != null) {
      return plan.b.quantized; // The integer loops round only x.
    }
    long[] sizes = frame.grid.sizes;
    long fewer = Math.min(sizes[aAxis], sizes[bAxis]);
    long more = Math.max(sizes[aAxis], sizes[bAxis]);
    long depth = sizes[frame.grid.kAxis];
    boolean lopsided = fewer < 16 || (fewer <= 32 && more >= 4 * fewer && depth >= 256);
    if (fewer < more && (lopsided || plan.metric != null || wastesPanels(frame, fewer, more))) {
      return sizes[aAxis] == more;
    }
    if (depth >= 192 && mixesSigns(plan)) {
      return plan.a.dtype == DType.I8;
    }
    // Otherwise n follows the output.
    long[] strides = frame.binding(Role.Y).strides;
    return strides[aAxis] < strides[bAxis];
  }

  /**
   * Whether the accelerator's streams beat a few panels of 16 columns, the last one partly empty.
   */
  private static boolean wastesPanels(Frame frame, long fewer, long more) {
    int kAxis = frame.grid.kAxis;
    return Acceleration.active() != null
        && !Platform.MANY_REGISTERS
        && fewer < 64
        && fewer % 16 != 0
        && more >= 8 * fewer
        && frame.grid.sizes[kAxis] >= 512
        && frame.binding(Role.A).strides[kAxis] == 1
        && frame.binding(Role.B).strides[kAxis] == 1;
  }

  /**
   * Whether U8 meets I8 in an accelerator's tiles that are faster on 7 bits. They find those in I8
   * only if it is w, which for all but short sums outweighs transposing the output.
   */
  private static boolean mixesSigns(Plan plan) {
    DType a = plan.a.dtype;
    DType b = plan.b.dtype;
    Accelerator accelerator = Acceleration.active();
    return accelerator != null
        && !accelerator.multipliesBytes()
        && plan.multipliesBytes()
        && a != b
        && a.bits() == Byte.SIZE
        && b.bits() == Byte.SIZE;
  }
}
