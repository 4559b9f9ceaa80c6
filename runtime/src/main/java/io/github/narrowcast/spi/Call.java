package io.github.narrowcast.spi;

import io.github.narrowcast.Packed;
import io.github.narrowcast.Threads;
import org.jspecify.annotations.Nullable;

/** The arguments of one call. Nothing is written until all of them have been checked. */
public interface Call extends AutoCloseable {
  /**
   * Gives an extent.
   *
   * @param axis the letter of the axis
   * @param extent its length
   */
  void extent(char axis, long extent);

  /**
   * Gives an operand.
   *
   * @param role its part
   * @param carrier an array, a segment, a tensor or a packed operand
   */
  void bind(Role role, @Nullable Object carrier);

  /**
   * Gives a per-tensor zero point or integer bias.
   *
   * @param role its part
   * @param value the value
   */
  void bindInt(Role role, int value);

  /**
   * Gives a per-tensor scale or float bias.
   *
   * @param role its part
   * @param value the value
   */
  void bindFloat(Role role, float value);

  /** Makes the output a single element, for {@link #result}. */
  void bindResult();

  /**
   * Moves the start of a bound array or segment.
   *
   * @param role its part
   * @param offset in elements
   */
  void offset(Role role, long offset);

  /**
   * Sets one stride of a bound array or segment.
   *
   * @param role its part
   * @param axis the letter of the axis
   * @param stride in elements
   */
  void stride(Role role, char axis, long stride);

  /**
   * Gives the rows of the {@link Trait#LISTED} input.
   *
   * @param name the name that error messages use
   * @param rows the indexes
   */
  void rows(String name, int @Nullable [] rows);

  /**
   * Checks the arguments and computes the output.
   *
   * @param threads who may work on it
   */
  void run(Threads threads);

  /** {@return the single output element: the value of an integer, or the bits of a float} */
  int result();

  /**
   * Checks the {@link Trait#PACKED} input and its side operands, and lays them out.
   *
   * @param <T> the user's marker type
   * @return the copy
   */
  <T> Packed<T> pack();

  @Override
  void close();
}
