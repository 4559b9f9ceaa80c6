package io.github.narrowcast.engine;

import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Reuses objects: one per platform thread, and a few shared by all virtual threads. A virtual
 * thread does not block while it holds one, so they need about one per carrier.
 */
abstract class Pool<T> extends ThreadLocal<T> {
  private final AtomicReferenceArray<T> shared =
      new AtomicReferenceArray<>(4 * Runtime.getRuntime().availableProcessors());

  @Override
  protected abstract T initialValue();

  final T take() {
    if (!Thread.currentThread().isVirtual()) {
      return get();
    }
    for (int i = 0; i < shared.length(); i++) {
      T item = shared.get(i);
      if (item != null && shared.compareAndSet(i, item, null)) {
        return item;
      }
    }
    return initialValue();
  }

  final void give(T item) {
    if (Thread.currentThread().isVirtual()) {
      for (int i = 0; i < shared.length(); i++) {
        if (shared.compareAndSet(i, null, item)) {
          return;
        }
      }
    }
  }
}
