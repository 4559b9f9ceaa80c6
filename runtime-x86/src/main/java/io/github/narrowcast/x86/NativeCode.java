package io.github.narrowcast.x86;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Puts machine code in executable memory and calls it. Touch this class only when native access is
 * enabled, or the JVM prints a warning.
 */
@SuppressWarnings("restricted")
final class NativeCode {
  private static final int READ_WRITE = 0x3;
  private static final int READ_EXECUTE = 0x5;
  private static final int PRIVATE_ANONYMOUS = 0x22;

  // Linking a handle takes tens of milliseconds, so one shape serves every routine and the C
  // library too: a System V function ignores the arguments that follow its own.
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                  ADDRESS, ADDRESS, ADDRESS, ADDRESS),
              Linker.Option.critical(true));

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
    long pages = system("mmap", 0, code.length, READ_WRITE, PRIVATE_ANONYMOUS, -1);
    if (pages == -1) {
      throw new RefusedException("mmap");
    }
    MemorySegment.ofAddress(pages).reinterpret(code.length).copyFrom(MemorySegment.ofArray(code));
    if ((int) system("mprotect", pages, code.length, READ_EXECUTE, 0, 0) != 0) {
      system("munmap", pages, code.length, 0, 0, 0);
      throw new RefusedException("mprotect");
    }
    return pages + Assembler.ENTRY;
  }

  private static long system(String name, long n0, long n1, long n2, long n3, long n4) {
    long function = Linker.nativeLinker().defaultLookup().findOrThrow(name).address();
    return call(function, n0, n1, n2, n3, n4, 0, NULL, NULL, NULL, NULL);
  }

  /**
   * Calls a routine with six numbers and four pointers. Until it returns, no array moves and no
   * segment can be closed. A closed segment, or one confined to another thread, throws first.
   */
  static long call(
      long routine,
      long n0,
      long n1,
      long n2,
      long n3,
      long n4,
      long n5,
      MemorySegment p0,
      MemorySegment p1,
      MemorySegment p2,
      MemorySegment p3) {
    try {
      return (long)
          CALL.invokeExact(
              MemorySegment.ofAddress(routine), n0, n1, n2, n3, n4, n5, p0, p1, p2, p3);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError("A downcall throws no checked exception", e);
    }
  }
}
