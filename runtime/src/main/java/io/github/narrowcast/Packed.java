package io.github.narrowcast;

/**
 * A constant operand that a {@code @Pack} method has laid out for one kernel. It is an immutable
 * copy that threads may share. The layout suits this machine and is not a file format.
 *
 * @param <T> the user's marker type, which ties the operand to its kernel
 */
public interface Packed<T> {
  /** {@return the bytes that the operand takes, with its zero points and scales} */
  long byteSize();
}
