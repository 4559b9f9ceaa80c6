package io.github.narrowcast.engine;

import io.github.narrowcast.Packed;
import org.jspecify.annotations.Nullable;

/** An input and its side operands, copied for one kernel. */
final class PackedOperand<T> implements Packed<T> {
  final Plan plan;

  /** The copies, the input first. One that has gone into the panels keeps only its shape. */
  final Binding[] parts;

  final @Nullable PackedPanels panels;

  PackedOperand(Plan plan, Binding[] parts, @Nullable PackedPanels panels) {
    this.plan = plan;
    this.parts = parts;
    this.panels = panels;
  }

  @Override
  public long byteSize() {
    long size = panels == null ? 0 : panels.byteSize();
    for (Binding part : parts) {
      size += part.byteSize;
    }
    return size;
  }

  @Override
  public String toString() {
    return "Packed[%s for %s, %d bytes]".formatted(parts[0].slot.storage, plan.name, byteSize());
  }
}
