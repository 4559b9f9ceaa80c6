package io.github.narrowcast.engine;

import io.github.narrowcast.DType;
import io.github.narrowcast.Metric;
import io.github.narrowcast.spi.Call;
import io.github.narrowcast.spi.Epilogue;
import io.github.narrowcast.spi.Kernel;
import io.github.narrowcast.spi.Role;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The description of one kernel, with its axes sorted into groups. */
final class Plan implements Kernel {
  static final int ROLES = Role.values().length;

  /** The most calls at one time that each find a frame to reuse: a power of two. */
  private static final int FRAMES =
      8 * Integer.highestOneBit(Runtime.getRuntime().availableProcessors());

  final String name;
  final String letters;
  final Slot[] slots;
  final Slot a;
  final Slot y;

  /** The second input, or for a conversion the only one again. */
  final Slot b;

  final @Nullable Epilogue epilogue;
  final @Nullable Metric metric;
  final boolean integerSum;
  final boolean sequential;
  final long safeDepth;
  final int reducedAxes;
  final int batchAxes;

  /**
   * Whether layout or schedule can change while shapes do not: by listed rows, or by a zero point.
   */
  final boolean dependsOnData;

  private final AtomicReferenceArray<Frame> frames = new AtomicReferenceArray<>(FRAMES);
  private final @Nullable Slot[] byRole = new Slot[ROLES];

  /** The schedules for each choice of w, made on first use. Threads may race to make them. */
  private volatile @Nullable Schedules withA;

  private volatile @Nullable Schedules withB;

  Plan(PlanBuilder builder) {
    name = builder.name;
    letters = builder.letters.toString();
    slots = builder.slots.values().toArray(new Slot[0]);
    a = builder.slot(Role.A);
    b = builder.slots.getOrDefault(Role.B, a);
    y = builder.slot(Role.Y);
    epilogue = builder.epilogue;
    metric = builder.metric;
    integerSum = builder.integerSum;
    sequential = builder.sequential && !integerSum;
    safeDepth = builder.safeDepth;
    reducedAxes = (a.axisMask | b.axisMask) & ~y.axisMask;
    batchAxes = a.axisMask & b.axisMask & y.axisMask;
    for (Slot slot : slots) {
      byRole[index(slot.role)] = slot;
    }
    boolean hasZero =
        builder.slots.containsKey(Role.A_ZERO) || builder.slots.containsKey(Role.B_ZERO);
    dependsOnData = a.listed || b.listed || ((a.quantized || b.quantized) && hasZero);
  }

  @SuppressWarnings("EnumOrdinal") // Roles index arrays on the path of every call.
  static int index(Role role) {
    return role.ordinal();
  }

  @Override
  public Call open() {
    int home = (int) Thread.currentThread().threadId();
    for (int probe = 0; probe < FRAMES; probe++) {
      int at = (home + probe) & (FRAMES - 1);
      Frame frame = frames.get(at);
      if (frame == null) {
        frames.compareAndSet(at, null, new Frame(this));
        frame = frames.get(at);
      }
      if (frame.claim()) {
        return frame;
      }
    }
    return new Frame(this);
  }

  @Nullable Slot slot(Role role) {
    return byRole[index(role)];
  }

  boolean isProduct() {
    return a != b;
  }

  boolean isCosine() {
    return metric != null && metric != Metric.SQUARED_L2;
  }

  /** Whether neither input has a free axis, so that each row of one meets one row of the other. */
  boolean isPaired() {
    return y.axisMask == batchAxes;
  }

  /** Whether both inputs are small integers whose zero points can be taken out of the sum. */
  boolean multipliesBytes() {
    return integerSum && sumsExactlyInFloats() && !a.decoded && !b.decoded;
  }

  /** Whether floats can hold the terms: as integers, only those of up to 8 bits. */
  boolean sumsExactlyInFloats() {
    return !integerSum || (a.dtype.bits() <= 8 && b.dtype.bits() <= 8);
  }

  /** Whether both inputs are exact in bf16, and may be summed in pairs. */
  boolean multipliesBf16() {
    return !sequential && isBf16(a) && isBf16(b);
  }

  private static boolean isBf16(Slot slot) {
    return slot.format == null
        && !slot.scaledFirst
        && !slot.quantized
        && slot.dtype.isExactIn(DType.BF16);
  }

  /**
   * How many neighbours along some axes share the zero point and scale of an input's elements: 0 if
   * all do, and otherwise 1 unless the one axis has blocks.
   */
  int sharing(Slot input, int axes) {
    int zeros = sharingSide(slot(Slot.zeroOf(input.role)), axes);
    return Axes.finer(
        zeros, input.scaledFirst ? sharingSide(slot(Slot.scaleOf(input.role)), axes) : 0);
  }

  private static int sharingSide(@Nullable Slot side, int axes) {
    if (side == null || (side.axisMask & axes) == 0) {
      return 0;
    }
    return side.blockAxis != Axes.ABSENT && axes == 1 << side.blockAxis ? side.block : 1;
  }

  Slot partner(Slot input) {
    return input == a ? b : a;
  }

  int freeAxes(Slot input) {
    return input.axisMask & y.axisMask & ~batchAxes;
  }

  Schedules schedules(Slot w) {
    Schedules schedules = w == a ? withA : withB;
    if (schedules == null) {
      schedules = new Schedules(this, partner(w), w);
      if (w == a) {
        withA = schedules;
      } else {
        withB = schedules;
      }
    }
    return schedules;
  }

  String axisName(int axis) {
    return a.anyShape ? Integer.toString(axis) : letters.substring(axis, axis + 1);
  }
}
