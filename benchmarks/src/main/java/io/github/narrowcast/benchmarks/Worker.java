package io.github.narrowcast.benchmarks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.NullNode;
import io.github.narrowcast.Narrowcast;
import io.github.narrowcast.benchmarks.Wire.Reply;
import io.github.narrowcast.benchmarks.Wire.Request;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.openjdk.jmh.runner.RunnerException;

/** A JVM that prepares, warms and times contenders as the suite asks, and idles in between. */
final class Worker {
  /** Held, so that it keeps its level. {@link LucenePeers} checks what it would report. */
  private static final Logger LUCENE_LOG = Logger.getLogger("org.apache.lucene");

  private static final int TRACE_LINES = 5;

  private final Options options;
  private final Catalog catalog;
  private final Map<String, Batch> prepared = new HashMap<>();

  /** The peers that have been through a patient warm-up. */
  private final Set<String> warmPeers = new HashSet<>();

  private Resources resources = new Resources();

  private Worker(Options options) {
    this.options = options;
    this.catalog = new Catalog(options.seed, options.shapes);
  }

  static void main(String[] arguments) {
    LUCENE_LOG.setLevel(java.util.logging.Level.WARNING);
    Options options = new Options();
    options.parser().parseArgs(arguments);
    Worker worker = new Worker(options);
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (Request request; (request = Wire.receive(in, Request.class)) != null; ) {
      Wire.send(System.out, worker.answer(request));
    }
  }

  private Reply answer(Request request) {
    try {
      return new Reply(Wire.JSON.valueToTree(perform(request)), null);
    } catch (RuntimeException | RunnerException | LinkageError | AssertionError e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      if (!request.contender().isEmpty() && contender(request).engine() != Engine.NARROWCAST) {
        return new Reply(NullNode.getInstance(), cause.toString());
      }
      String trace =
          Arrays.stream(cause.getStackTrace())
              .limit(TRACE_LINES)
              .map(frame -> "\n      at " + frame)
              .collect(Collectors.joining());
      return new Reply(NullNode.getInstance(), cause + trace);
    }
  }

  private Object perform(Request request) throws RunnerException {
    return switch (request.action()) {
      case DIRTY -> {
        Dirt.spread();
        Warmup.awaitIdleJit();
        yield true;
      }
      case DESCRIBE -> Narrowcast.describe();
      case PREPARE -> {
        Call call = contender(request).setup().apply(resources);
        call.runAndVerify();
        prepared.put(request.contender(), new Batch(call.work()));
        yield true;
      }
      case WARM -> {
        Engine engine = contender(request).engine();
        boolean knownPeer =
            engine == Engine.NATIVE
                || (engine == Engine.JAVA && !warmPeers.add(request.contender()));
        yield Warmup.settle(batch(request), knownPeer);
      }
      case SAMPLE -> Timer.sample(batch(request), options.mode.sampleMillis());
      case RELEASE -> {
        prepared.clear();
        resources.close();
        resources = new Resources();
        yield true;
      }
    };
  }

  private Contender contender(Request request) {
    return catalog.contender(request.subject(), request.contender());
  }

  private Batch batch(Request request) {
    return requireNonNull(prepared.get(request.contender()));
  }
}
