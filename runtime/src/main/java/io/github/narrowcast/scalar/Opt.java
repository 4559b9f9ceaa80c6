package io.github.narrowcast.scalar;

import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A value that is either initialized or not. Whatever is computed from an uninitialized value is
 * uninitialized too, so a read of padding shows up in the result.
 *
 * @param <T> the type of the value
 */
public final class Opt<T> {
  private final @Nullable T value;

  private Opt(@Nullable T value) {
    this.value = value;
  }

  /**
   * {@return an initialized value}
   *
   * @param <T> its type
   * @param value the value, not null
   */
  public static <T> Opt<T> of(T value) {
    return new Opt<>(Objects.requireNonNull(value, "value"));
  }

  /**
   * {@return an uninitialized value}
   *
   * @param <T> the type that it would have
   */
  public static <T> Opt<T> uninitialized() {
    return new Opt<>(null);
  }

  /**
   * {@return the sum, which is uninitialized if either term is}
   *
   * @param <T> the scalar class
   * @param left one term
   * @param right the other
   */
  public static <T extends Numeric<T>> Opt<T> add(Opt<T> left, Opt<T> right) {
    return left.zipMap(right, Numeric::add);
  }

  /**
   * {@return the product, which is uninitialized if either factor is, even beside a zero}
   *
   * @param <T> the scalar class
   * @param left one factor
   * @param right the other
   */
  public static <T extends Numeric<T>> Opt<T> multiply(Opt<T> left, Opt<T> right) {
    return left.zipMap(right, Numeric::multiply);
  }

  /** {@return whether there is a value} */
  public boolean isInitialized() {
    return value != null;
  }

  /**
   * {@return the value}
   *
   * @throws NoSuchElementException if it is uninitialized
   */
  public T unwrap() {
    if (value == null) {
      throw new NoSuchElementException("the value is uninitialized");
    }
    return value;
  }

  /**
   * {@return a function of the value, or an uninitialized value if there is none}
   *
   * @param <R> the type of the result
   * @param function what to apply; it must not return null
   */
  public <R> Opt<R> map(Function<? super T, ? extends R> function) {
    Objects.requireNonNull(function, "function");
    return value == null ? uninitialized() : of(function.apply(value));
  }

  /**
   * {@return a function of two values, or an uninitialized value if either is missing}
   *
   * @param <U> the type of the other value
   * @param <R> the type of the result
   * @param other the second argument
   * @param function what to apply; it must not return null
   */
  public <U, R> Opt<R> zipMap(
      Opt<U> other, BiFunction<? super T, ? super U, ? extends R> function) {
    Objects.requireNonNull(function, "function");
    return other.value == null || value == null
        ? uninitialized()
        : of(function.apply(value, other.value));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Opt<?> that && Objects.equals(value, that.value);
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(value);
  }

  @Override
  public String toString() {
    return value == null ? "Opt.uninitialized" : "Opt[" + value + "]";
  }
}
