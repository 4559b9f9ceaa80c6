package io.github.narrowcast.conformance.differential;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/** Seeded choices. */
final class Dice implements RandomGenerator {
  private final SplittableRandom source;

  Dice(long seed) {
    source = new SplittableRandom(seed);
  }

  @Override
  public long nextLong() {
    return source.nextLong();
  }

  boolean percent(int chance) {
    return nextInt(100) < chance;
  }

  /** An integer from {@code low} to {@code high}, both included. */
  int between(int low, int high) {
    return nextInt(low, high + 1);
  }

  <T> T from(List<T> options) {
    return options.get(nextInt(options.size()));
  }

  @SafeVarargs
  final <T> T oneOf(T... options) {
    return options[nextInt(options.length)];
  }

  String shuffled(String letters) {
    List<String> list = new ArrayList<>(letters.chars().mapToObj(Character::toString).toList());
    Collections.shuffle(list, this);
    return String.join("", list);
  }

  /** Each letter with the given chance, in order. */
  String some(String letters, int chance) {
    return letters
        .chars()
        .filter(_ -> percent(chance))
        .mapToObj(Character::toString)
        .collect(Collectors.joining());
  }
}
