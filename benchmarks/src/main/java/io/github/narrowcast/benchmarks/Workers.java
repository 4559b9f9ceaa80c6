package io.github.narrowcast.benchmarks;

import io.github.narrowcast.benchmarks.Wire.Action;
import io.github.narrowcast.benchmarks.Wire.Reply;
import io.github.narrowcast.benchmarks.Wire.Request;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The suite's end of its {@link Worker}s, each of which starts when it is first needed. */
final class Workers implements AutoCloseable {
  private final String[] arguments;
  private final Map<Jvm, Link> links = new LinkedHashMap<>();

  /** A request that a worker could not carry out. */
  static final class Failure extends Exception {
    private static final long serialVersionUID = 1;

    Failure(String reason) {
      super(reason);
    }
  }

  private record Link(Process process, PrintStream requests) {}

  /** Every worker gets {@code arguments}, from which it builds the same catalog. */
  Workers(List<String> arguments) {
    this.arguments = arguments.toArray(String[]::new);
  }

  /** Does not wait, so that several JVMs can work at once. Replies come in the same order. */
  void send(Jvm jvm, Request request) {
    Wire.send(link(jvm).requests(), request);
  }

  <T> T receive(Jvm jvm, Class<T> type) throws Failure {
    Reply reply = Wire.receive(link(jvm).process().inputReader(), Reply.class);
    if (reply == null) {
      throw new IllegalStateException("the JVM '" + jvm.name() + "' has ended unexpectedly");
    }
    if (reply.failure() != null) {
      throw new Failure(reply.failure());
    }
    return Wire.JSON.convertValue(reply.result(), type);
  }

  <T> T ask(Jvm jvm, Request request, Class<T> type) throws Failure {
    send(jvm, request);
    return receive(jvm, type);
  }

  /** Has each of {@code jvms} do something that no case can go on without. */
  <T> Map<String, T> askAll(Collection<Jvm> jvms, Action action, Class<T> type) {
    jvms.forEach(jvm -> send(jvm, new Request(action)));
    Map<String, T> results = new LinkedHashMap<>();
    for (Jvm jvm : jvms) {
      try {
        results.put(jvm.name(), receive(jvm, type));
      } catch (Failure e) {
        throw new IllegalStateException(action + " failed in the JVM '" + jvm.name() + "'", e);
      }
    }
    return results;
  }

  private Link link(Jvm jvm) {
    return links.computeIfAbsent(
        jvm,
        _ -> {
          Process process = jvm.start(Worker.class, arguments);
          return new Link(
              process, new PrintStream(process.getOutputStream(), false, StandardCharsets.UTF_8));
        });
  }

  /** A worker exits at the end of its input, and what it prints on the way is passed on. */
  @Override
  public void close() {
    links.values().forEach(link -> link.requests().close());
    links
        .values()
        .forEach(link -> link.process().inputReader().lines().forEach(System.err::println));
  }
}
