package io.github.narrowcast.benchmarks;

import java.util.function.Function;

/**
 * One way to do a case's work. Nothing is allocated or loaded until a worker prepares it.
 *
 * @param name unique within its case
 * @param ops the operations, elements or bytes that one call counts for
 */
record Contender(String name, Engine engine, double ops, Function<Resources, Call> setup) {
  static Contender ours(double ops, Function<Resources, Call> setup) {
    return new Contender("Narrowcast", Engine.NARROWCAST, ops, setup);
  }

  Contender named(String name) {
    return new Contender(name, engine, ops, setup);
  }

  Contender counting(double ops) {
    return new Contender(name, engine, ops, setup);
  }
}
