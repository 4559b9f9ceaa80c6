package io.github.narrowcast.conformance.spec;

import io.github.narrowcast.Threads;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** The class generated from a spec, called with arguments that go by their parameters' names. */
public final class Kernel {
  static final String PACK_METHOD = "pack";

  private final Spec spec;
  private final Class<?> implementation;

  Kernel(Spec spec, Class<?> implementation) {
    this.spec = spec;
    this.implementation = implementation;
  }

  /**
   * Packs what the spec packs, and returns the call, which gives the kernel's return value.
   *
   * @param threads null for the constructor that takes none
   */
  public Supplier<Object> bind(Map<String, Object> arguments, Threads threads) {
    Object instance = instantiate(threads);
    Map<String, Object> bound = new HashMap<>(arguments);
    for (Input input : spec.inputs()) {
      if (input.use().isPacked()) {
        bound.put(input.slot().name(), call(instance, PACK_METHOD, arguments).get());
      }
    }
    return call(instance, Spec.METHOD, bound);
  }

  /** Calls a kernel that returns nothing, on this thread. */
  public void run(Map<String, Object> arguments) {
    var _ = bind(arguments, null).get();
  }

  private Object instantiate(Threads threads) {
    try {
      return threads == null
          ? implementation.getConstructor().newInstance()
          : implementation.getConstructor(Threads.class).newInstance(threads);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(implementation + " cannot be made", e);
    }
  }

  private Supplier<Object> call(Object instance, String name, Map<String, Object> arguments) {
    Method method =
        Arrays.stream(implementation.getInterfaces()[0].getMethods())
            .filter(candidate -> candidate.getName().equals(name))
            .findAny()
            .orElseThrow();
    Object[] values =
        Arrays.stream(method.getParameters())
            .map(parameter -> parameter.getName())
            .map(parameter -> Objects.requireNonNull(arguments.get(parameter), parameter))
            .toArray();
    return () -> {
      try {
        return method.invoke(instance, values);
      } catch (InvocationTargetException e) {
        if (e.getCause() instanceof RuntimeException thrown) {
          throw thrown;
        }
        throw new AssertionError(e.getCause());
      } catch (IllegalAccessException e) {
        throw new LinkageError(method + " cannot be called", e);
      }
    };
  }
}
