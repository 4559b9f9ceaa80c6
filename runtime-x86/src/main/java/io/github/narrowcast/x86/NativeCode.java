package io.github.narrowcast.x86;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * Puts machine code in executable memory and makes the handles that call it. Touch this class only
 * when native access is enabled, or the JVM prints a warning.
 */
@SuppressWarnings("restricted")
final class NativeCode {
  /** The numbers that every routine takes, in registers. Its pointers follow, on the stack. */
  private static final int NUMBERS = 6;

  private static final int READ_WRITE = 0x3;
  private static final int READ_EXECUTE = 0x5;
  private static final int PRIVATE_ANONYMOUS = 0x22;

  // Linking is slow, so the C functions share a handle: each ignores the arguments after its own.
  private static final MethodHandle PLAIN = Linker.nativeLinker().downcallHandle(shape(0));

  private NativeCode() {}

  /** The operating system would not give memory, or would not let it run. */
  static final class RefusedException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    RefusedException(String function) {
      super("the system refused executable memory (" + function + " failed)");
    }
  }

  /**
   * Copies what an {@link Assembler} wrote to pages of its own, which stop being writable as they
   * become executable and then last as long as the process. Returns the address to call.
   */
  static long install(byte[] code) {
    long pages = call(function("mmap"), 0, code.length, READ_WRITE, PRIVATE_ANONYMOUS, -1);
    if (pages == -1) {
      throw new RefusedException("mmap");
    }
    MemorySegment.ofAddress(pages).reinterpret(code.length).copyFrom(MemorySegment.ofArray(code));
    if ((int) call(function("mprotect"), pages, code.length, READ_EXECUTE) != 0) {
      call(function("munmap"), pages, code.length);
      throw new RefusedException("mprotect");
    }
    return pages + Assembler.ENTRY;
  }

  private static long function(String name) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(name).address();
  }

  /** Calls a routine that takes no pointers, when speed does not matter. */
  static long call(long routine, long... numbers) {
    long[] n = Arrays.copyOf(numbers, NUMBERS);
    try {
      return (long)
          PLAIN.invokeExact(MemorySegment.ofAddress(routine), n[0], n[1], n[2], n[3], n[4], n[5]);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** Six longs and some pointers, to a long. */
  static FunctionDescriptor shape(int pointers) {
    MemoryLayout[] arguments = new MemoryLayout[NUMBERS + pointers];
    Arrays.fill(arguments, 0, NUMBERS, JAVA_LONG);
    Arrays.fill(arguments, NUMBERS, arguments.length, ADDRESS);
    return FunctionDescriptor.of(JAVA_LONG, arguments);
  }

  /** Passes on what a handle threw, which is never checked. */
  static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return (RuntimeException) thrown;
  }
}
