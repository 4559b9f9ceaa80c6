package io.github.narrowcast.conformance.differential;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.Format;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.conformance.reference.Blocks;
import io.github.narrowcast.conformance.spec.Carrier;
import io.github.narrowcast.conformance.spec.Slot;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** The memory of one slot, whose elements are numbered in row-major order of its axes. */
final class Buffer {
  private final Slot slot;
  private final int[] addresses;
  private final MemorySegment whole;
  private final MemorySegment data;
  private final Map<String, Object> arguments;
  private final String description;
  private MemorySegment saved;

  /** The kernel gets {@code data}, which is a slice of {@code whole}. */
  Buffer(
      Slot slot,
      int[] addresses,
      MemorySegment whole,
      MemorySegment data,
      Map<String, Object> arguments,
      String description) {
    this.slot = slot;
    this.addresses = addresses;
    this.whole = whole;
    this.data = data;
    this.arguments = arguments;
    this.description = description;
  }

  Slot slot() {
    return slot;
  }

  int length() {
    return addresses.length;
  }

  Map<String, Object> arguments() {
    if (slot.carrier() != Carrier.PRIMITIVE) {
      return arguments;
    }
    double value = values()[0];
    return Map.of(
        slot.name(), slot.dtype().isInteger() ? (Object) (int) value : (Object) (float) value);
  }

  /** Fills all the memory with noise or with ones, which are NaN in most float types. */
  void scribble(Dice dice) {
    byte[] noise = new byte[(int) whole.byteSize()];
    dice.nextBytes(noise);
    whole.copyFrom(MemorySegment.ofArray(noise));
    if (dice.nextBoolean()) {
      whole.fill((byte) -1);
    }
  }

  void fill(IntUnaryOperator codeOfElement) {
    for (int i = 0; i < addresses.length; i++) {
      set(i, codeOfElement.applyAsInt(i));
    }
  }

  void set(int element, int code) {
    Bits.set(slot.dtype(), data, addresses[element], code);
  }

  /** The block of a format that holds an element. */
  MemorySegment block(int element) {
    return Blocks.block((Format) slot.storage(), data, addresses[element]);
  }

  Blocks.Element blockElement(int element) {
    return Blocks.element((Format) slot.storage(), data, addresses[element]);
  }

  double[] values() {
    double[] values = new double[addresses.length];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          slot.storage() instanceof Format
              ? blockElement(i).value()
              : Bits.value(slot.dtype(), data, addresses[i]);
    }
    return values;
  }

  byte[] bytes() {
    return whole.toArray(JAVA_BYTE);
  }

  void save() {
    saved = MemorySegment.ofArray(bytes());
  }

  void restore() {
    whole.copyFrom(saved);
  }

  /**
   * Checks that nothing has changed since {@link #save}, but for the elements if {@code written}.
   */
  void assertUntouched(boolean written) {
    MemorySegment expected = MemorySegment.ofArray(saved.toArray(JAVA_BYTE));
    MemorySegment elements = expected.asSlice(data.address() - whole.address());
    for (int i = 0; written && i < addresses.length; i += slot.storage().blockLength()) {
      if (slot.storage() instanceof Format format) {
        Blocks.block(format, elements, addresses[i]).copyFrom(block(i));
      } else {
        Bits.set(slot.dtype(), elements, addresses[i], Bits.get(slot.dtype(), data, addresses[i]));
      }
    }
    assertEquals(-1, expected.mismatch(whole), "the first stray write to " + slot.name());
  }

  @Override
  public String toString() {
    return description;
  }
}
