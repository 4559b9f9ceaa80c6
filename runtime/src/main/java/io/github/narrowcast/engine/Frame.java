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
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Collects the arguments of one call. Frames are reused, so that a warm call allocates nothing. */
final class Frame implements Call {
  private static final Pool<Frame> POOL =
      new Pool<>() {
        @Override
        protected Frame initialValue() {
          return new Frame();
        }
      };

  private static final int FROM_PARAMETER = -1;

  final long[] extents = new long[Axes.MAX + 1];
  final Grid grid = new Grid(this);

  @SuppressWarnings("NullAway.Init") // Set by open.
  Plan plan;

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
  private boolean inUse;

  private Frame() {
    for (int i = 0; i < bindings.length; i++) {
      bindings[i] = new Binding();
    }
    extents[Axes.UNIT] = 1;
  }

  static Frame open(Plan plan) {
    Frame frame = POOL.take();
    if (frame.inUse) {
      frame = new Frame(); // An executor ran a kernel on this thread, inside another kernel.
    }
    frame.inUse = true;
    if (frame.plan != plan) {
      frame.plan = plan;
    }
    frame.rank = plan.a.anyShape ? -1 : plan.letters.length();
    frame.knownAxes = 0;
    frame.confined = false;
    return frame;
  }

  @Override
  public void close() {
    for (Slot slot : plan.slots) {
      binding(slot.role).release();
    }
    packed = null;
    rows = null;
    inUse = false;
    POOL.give(this);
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
      extents[axis] = extent;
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
    Slot slot = Objects.requireNonNull(plan.slot(role));
    binding.reset(slot, plan.a.anyShape ? Axes.MAX : rank);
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
    if (slot.anyShape && rank < 0) {
      rank = tensor.rank();
    }
    int expected = rank(slot);
    if (tensor.rank() != expected && !(expected == 0 && !slot.anyShape && tensor.length() == 1)) {
      throw refuse(
          "%s has shape %s, but needs %d axes"
              .formatted(slot.name, Arrays.toString(tensor.shape()), expected));
    }
    for (int i = 0; i < expected; i++) {
      binding.strides[axis(slot, i)] = tensor.stride(i);
      binding.sizes[axis(slot, i)] = tensor.size(i);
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
      reset(part.slot.role).copy(part);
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
    binding.strides[number] = stride;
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
    Checks.all(this);
    if (writesAnything()) {
      Threads allowed = confined ? Threads.caller() : threads;
      grid.lay(allowed.count());
      Tasks.run(this, allowed);
    }
  }

  private boolean writesAnything() {
    for (Slot slot : plan.slots) {
      if (slot.written && binding(slot.role).span > 0) {
        return true;
      }
    }
    return false;
  }

  @Override
  public <T> Packed<T> pack() {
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
