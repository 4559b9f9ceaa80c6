package io.github.narrowcast.spi;

/** Generated code that the runtime drives. Implementations have no state. */
public interface Loop {
  /** {@return whether stored operands may be native segments as well as arrays} */
  default boolean takesSegments() {
    return false;
  }
}
