package io.github.narrowcast.scalar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.fail;

import java.util.NoSuchElementException;
import org.junit.jupiter.api.Test;

class OptTest {
  private final Opt<Int8> three = Opt.of(Int8.of(3));
  private final Opt<Int8> missing = Opt.uninitialized();

  @Test
  void initializedValuesCombine() {
    assertEquals(Opt.of(Int8.of(6)), Opt.add(three, three));
    assertEquals(9, Opt.multiply(three, three).unwrap().intValue());
    assertEquals("Opt[3.0]", three.map(Int8::floatValue).toString());
    assertEquals("3x", three.zipMap(Opt.of("x"), (a, b) -> a + b).unwrap());
    assertNotEquals(missing, three);
  }

  @Test
  void anUninitializedValueSpreads() {
    assertFalse(Opt.add(three, missing).isInitialized());
    assertFalse(Opt.multiply(missing, Opt.of(Int8.ZERO)).isInitialized());
    assertFalse(missing.map(_ -> fail("there is nothing to map")).isInitialized());
    assertThrows(NoSuchElementException.class, missing::unwrap);
  }

  @Test
  void nullIsNotAValue() {
    assertThrows(NullPointerException.class, () -> three.map(_ -> null));
  }
}
