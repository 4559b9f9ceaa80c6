package io.github.narrowcast.engine;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import io.github.narrowcast.Packed;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.Threads;
import io.github.narrowcast.scalar.Codes;
import io.github.narrowcast.spi.Call;
import io.github.narrowcast.spi.Role;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Collects the arguments of one call. A kernel reuses its frames, so a warm call allocates nothing,
 * and one with the shapes of the call before it finds its strides and its grid already worked out.
 */
final class Frame implements Call {
  private static final int FROM_PARAMETER = -1;

  final long[] extents = new long[Axes.MAX + 1];
  final Grid grid = new Grid(this);

  final Plan plan;

  /** The bindings of the plan's slots, in their order. */
  final Binding[] bound;

  /** The number of axes, once it is known. */
  int rank;

  /** Whether a segment is confined to the calling thread. */
  boolean confined;

  @Nullable PackedOperand<?> packed;
  int @Nullable [] rows;
  String rowsName = "";

  private final Binding[] bindings = new Binding[Plan.ROLES];

  /** For each known extent, the role of the operand that gave it. */
  private final int[] sources = new int[Axes.MAX];

  private int knownAxes;
  private final AtomicBoolean inUse = new AtomicBoolean();

  /**
   * The thread count that the layout and the grid were worked out for; 0 once a shape has changed.
   */
  private int laidFor;

  private boolean rankKnown;

  Frame(Plan plan) {
    this.plan = plan;
    bound = new Binding[plan.slots.length];
    for (int i = 0; i < bound.length; i++) {
      bound[i] = new Binding(plan.slots[i]);
      bindings[Plan.index(plan.slots[i].role)] = bound[i];
    }
    rank = plan.letters.length();
    extents[Axes.UNIT] = 1;
  }

  /** Takes this frame for a call, unless another call has it. */
  boolean claim() {
    return !inUse.getPlain() && inUse.compareAndSet(false, true);
  }

  @Override
  public void close() {
    for (Binding binding : bound) {
      binding.release();
    }
    packed = null;
    rows = null;
    knownAxes = 0;
    rankKnown = false;
    confined = false;
    inUse.setRelease(false);
  }

  /** Stores part of a shape, and notes whether that changed it. */
  private void set(long[] values, int axis, long value) {
    if (values[axis] != value) {
      values[axis] = value;
      laidFor = 0;
    }
  }

  /** The panels of the packed operand, if there is one and it has them. */
  @Nullable PackedPanels packedPanels() {
    return packed == null ? null : packed.panels;
  }

  Binding binding(Role role) {
    return bindings[Plan.index(role)];
  }

  @Override
  public void extent(char axis, long extent) {
    if (extent < 0) {
      throw refuse("extent " + axis + " = " + extent + " is negative");
    }
    learn(plan.letters.indexOf(axis), extent, FROM_PARAMETER);
  }

  private void learn(int axis, long extent, int source) {
    if (!Axes.has(knownAxes, axis)) {
      knownAxes |= 1 << axis;
      set(extents, axis, extent);
      sources[axis] = source;
    } else if (extents[axis] != extent) {
      throw refuse(
          "axis %s is %d %s but %d %s"
              .formatted(
                  plan.axisName(axis), extents[axis], where(sources[axis]), extent, where(source)));
    }
  }

  private String where(int source) {
    return source == FROM_PARAMETER ? "as given" : "in " + bindings[source].slot.name;
  }

  private Binding reset(Role role) {
    Binding binding = binding(role);
    binding.reset();
    return binding;
  }

  @Override
  public void bind(Role role, @Nullable Object carrier) {
    Binding binding = reset(role);
    if (carrier == null) {
      throw new NullPointerException(plan.name + ": " + binding.slot.name + " is null");
    } else if (carrier.getClass() == binding.slot.arrayClass) {
      binding.setArray(carrier);
    } else if (carrier instanceof Tensor<?> tensor) {
      bindTensor(binding, tensor);
    } else if (carrier instanceof MemorySegment segment) {
      bindSegment(binding, segment);
    } else {
      bindPacked(binding, carrier);
    }
  }

  private void bindSegment(Binding binding, MemorySegment segment) {
    String name = binding.slot.name;
    if (!segment.scope().isAlive()) {
      throw new IllegalStateException(plan.name + ": the arena of " + name + " is closed");
    }
    if (!segment.isAccessibleBy(Thread.currentThread())) {
      throw new WrongThreadException(plan.name + ": " + name + " is confined to another thread");
    }
    if (binding.slot.written && segment.isReadOnly()) {
      throw refuse(name + " is read-only");
    }
    confined |= !segment.isAccessibleBy(Stranger.THREAD);
    binding.setSegment(segment);
  }

  private void bindTensor(Binding binding, Tensor<?> tensor) {
    Slot slot = binding.slot;
    if (tensor.storage() != slot.storage) {
      throw refuse(slot.name + " holds " + tensor.storage() + ", not " + slot.storage);
    }
    Object array = tensor.array();
    if (array != null && array.getClass() == slot.arrayClass) {
      binding.setArray(array);
    } else {
      bindSegment(binding, tensor.segment());
    }
    binding.offset = tensor.offset();
    if (slot.anyShape && !rankKnown) {
      laidFor = rank == tensor.rank() ? laidFor : 0;
      rank = tensor.rank();
      rankKnown = true;
    }
    int expected = rank(slot);
    if (tensor.rank() != expected && !(expected == 0 && !slot.anyShape && tensor.length() == 1)) {
      throw refuse(
          "%s has shape %s, but needs %d axes"
              .formatted(slot.name, Arrays.toString(tensor.shape()), expected));
    }
    for (int i = 0; i < expected; i++) {
      set(binding.strides, axis(slot, i), tensor.stride(i));
      set(binding.sizes, axis(slot, i), tensor.size(i));
    }
    binding.isTensor = true;
    binding.givenStrides = -1;
    learnShape(binding);
  }

  private void learnShape(Binding binding) {
    for (int i = 0; i < rank(binding.slot); i++) {
      int axis = axis(binding.slot, i);
      if (binding.isLinear(axis)) {
        learn(axis, binding.sizes[axis], Plan.index(binding.slot.role));
      }
    }
  }

  private void bindPacked(Binding binding, Object carrier) {
    if (!(carrier instanceof PackedOperand<?> operand) || operand.plan != plan) {
      throw refuse(binding.slot.name + " was not packed for this kernel: it is " + carrier);
    }
    packed = operand;
    for (Binding part : operand.parts) {
      Binding copy = binding(part.slot.role);
      copy.share(part);
      for (int axis : part.slot.axes) {
        set(copy.strides, axis, part.strides[axis]);
        set(copy.sizes, axis, part.sizes[axis]);
      }
    }
    learnShape(binding);
  }

  /** The number of axes of an operand. */
  int rank(Slot slot) {
    return slot.anyShape ? rank : slot.axes.length;
  }

  /** The kernel's number for an operand's axis. */
  static int axis(Slot slot, int i) {
    return slot.anyShape ? i : slot.axes[i];
  }

  @Override
  public void bindInt(Role role, int value) {
    Binding binding = reset(role);
    DType dtype = binding.slot.dtype;
    if (value < dtype.min() || value > dtype.max()) {
      throw refuse(
          "zero point %s = %d is outside the range of %s, %d to %d"
              .formatted(binding.slot.name, value, dtype, (int) dtype.min(), (int) dtype.max()));
    }
    binding.setCell();
    Codes.set(dtype, binding.memory, 0, Codes.fromLong(dtype, value, Overflow.WRAP));
  }

  @Override
  public void bindFloat(Role role, float value) {
    Binding binding = reset(role);
    binding.setCell();
    ((float[]) binding.memory)[0] = value;
  }

  @Override
  public void bindResult() {
    reset(Role.Y).setCell();
  }

  @Override
  public int result() {
    DType dtype = plan.y.dtype;
    int code = Codes.get(dtype, binding(Role.Y).memory, 0);
    return dtype.isInteger() ? Codes.toInt(dtype, code) : code;
  }

  @Override
  public void offset(Role role, long offset) {
    if (offset < 0) {
      throw refuse("offset " + offset + " of " + binding(role).slot.name + " is negative");
    }
    binding(role).offset = offset;
  }

  @Override
  public void stride(Role role, char axis, long stride) {
    Binding binding = binding(role);
    if (stride < 0) {
      throw refuse(
          "stride " + stride + " of " + binding.slot.name + " along " + axis + " is negative");
    }
    int number = plan.letters.indexOf(axis);
    set(binding.strides, number, stride);
    binding.givenStrides |= 1 << number;
  }

  @Override
  public void rows(String name, int @Nullable [] list) {
    if (list == null) {
      throw new NullPointerException(plan.name + ": " + name + " is null");
    }
    rows = list;
    rowsName = name;
  }

  /** Gives the listed axis the length of the list, if nothing else has given it one. */
  void defaultExtent(int axis, long extent) {
    if (!Axes.has(knownAxes, axis)) {
      learn(axis, extent, FROM_PARAMETER);
    }
  }

  @Override
  public void run(Threads threads) {
    int allowed = confined ? 1 : threads.count();
    boolean laid = laidFor == allowed;
    laidFor = 0;
    Checks.all(this, laid);
    if (writesAnything()) {
      if (!laid) {
        grid.lay(allowed);
      }
      laidFor = plan.dependsOnData ? 0 : allowed;
      Tasks.run(this, threads);
    }
  }

  private boolean writesAnything() {
    for (Binding binding : bound) {
      if (binding.slot.written && binding.span > 0) {
        return true;
      }
    }
    return false;
  }

  @Override
  public <T> Packed<T> pack() {
    laidFor = 0;
    return Packer.pack(this);
  }

  IllegalArgumentException refuse(String reason) {
    return new IllegalArgumentException(plan.name + ": " + reason);
  }

  /** A thread that never starts: a segment that it may use is one that any thread may. */
  private static final class Stranger {
    static final Thread THREAD = new Thread(null, null, "narrowcast-stranger", 0, false);

    static {
      THREAD.setContextClassLoader(null);
    }
  }
}
