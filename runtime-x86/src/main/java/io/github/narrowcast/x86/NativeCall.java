package io.github.narrowcast.x86;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Calls routines on arrays and segments. Until a call returns, no array moves and no segment can be
 * closed; one that is closed, or confined to another thread, throws first.
 *
 * <p>The JIT removes the segments that wrap a call's arrays on two conditions. The handle is not a
 * constant, so that it is compiled alone, with the whole budget for inlining. And it has seen only
 * one kind of memory; as the JDK shares a type profile among equal shapes, each kind's handle has
 * its own count of unused numbers.
 */
@SuppressWarnings("restricted")
final class NativeCall {
  private static final Class<?>[] KINDS = {
    MemorySegment.class, byte[].class, short[].class, int[].class, float[].class
  };

  private static final NativeCall THREE =
      new NativeCall(float[].class, float[].class, Object.class);

  private static final NativeCall ROWS =
      new NativeCall(float[].class, long[].class, float[].class, Object.class, float[].class);

  /** The types of the pointers, of which the one that is an Object may be of any kind. */
  private final List<Class<?>> pointers;

  /** By kind; linked by their first call. */
  private final AtomicReferenceArray<MethodHandle> handles =
      new AtomicReferenceArray<>(KINDS.length);

  private NativeCall(Class<?>... pointers) {
    this.pointers = List.of(pointers);
  }

  /** The length of memory that a call may be given. */
  static long byteSize(Object memory) {
    return switch (kind(memory)) {
      case 0 -> ((MemorySegment) memory).byteSize();
      case 1 -> ((byte[]) memory).length;
      case 2 -> (long) ((short[]) memory).length * Short.BYTES;
      default -> (long) Array.getLength(memory) * Integer.BYTES;
    };
  }

  private static int kind(Object memory) {
    Class<?> type = memory.getClass();
    for (int kind = KINDS.length - 1; kind > 0; kind--) {
      if (type == KINDS[kind]) {
        return kind;
      }
    }
    if (memory instanceof MemorySegment) {
      return 0;
    }
    throw new IllegalArgumentException(
        "memory is a " + type.getTypeName() + ", which carries no dtype");
  }

  /** Calls a routine with three pointers, whose own class says what its arguments are. */
  static void three(
      long routine,
      long n0,
      long n1,
      long n2,
      long n3,
      long n4,
      long n5,
      float[] a,
      float[] b,
      Object c) {
    try {
      THREE.handle(c).invokeExact(routine, n0, n1, n2, n3, n4, n5, a, b, c);
    } catch (Throwable e) {
      throw NativeCode.unchecked(e);
    }
  }

  /** Calls a {@link RowRoutine}. */
  static void rows(
      long routine,
      long xAt,
      long last,
      long rows,
      long bytes,
      long stride,
      float[] x,
      long[] starts,
      float[] results,
      Object memory,
      float[] sides) {
    try {
      ROWS.handle(memory)
          .invokeExact(
              routine, xAt, last, rows, bytes, 0L, stride, x, starts, results, memory, sides);
    } catch (Throwable e) {
      throw NativeCode.unchecked(e);
    }
  }

  private MethodHandle handle(Object memory) {
    int kind = kind(memory);
    MethodHandle handle = handles.get(kind);
    if (handle == null) {
      handle = link(kind);
      handles.set(kind, handle);
    }
    return handle;
  }

  /** Makes a handle that takes a routine's address, its numbers, and the pointers. */
  private MethodHandle link(int kind) {
    FunctionDescriptor shape = NativeCode.shape(pointers.size()).dropReturnLayout();
    int arguments = 1 + shape.argumentLayouts().size();
    for (int i = 0; i < kind; i++) {
      shape = shape.appendArgumentLayouts(ValueLayout.JAVA_LONG);
    }
    MethodHandle handle = Linker.nativeLinker().downcallHandle(shape, Linker.Option.critical(true));
    handle =
        MethodHandles.insertArguments(handle, arguments, Collections.nCopies(kind, 0L).toArray());
    int first = arguments - pointers.size();
    handle = MethodHandles.filterArguments(handle, 0, wrapper("ofAddress", long.class));
    for (int i = 0; i < pointers.size(); i++) {
      Class<?> type = pointers.get(i) == Object.class ? KINDS[kind] : pointers.get(i);
      if (type.isArray()) {
        handle = MethodHandles.filterArguments(handle, first + i, wrapper("ofArray", type));
      }
    }
    return handle.asType(
        handle.type().changeParameterType(first + pointers.indexOf(Object.class), Object.class));
  }

  private static MethodHandle wrapper(String name, Class<?> from) {
    try {
      return MethodHandles.publicLookup()
          .findStatic(MemorySegment.class, name, MethodType.methodType(MemorySegment.class, from));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }
}
