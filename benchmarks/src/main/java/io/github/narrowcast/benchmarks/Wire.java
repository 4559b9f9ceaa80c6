package io.github.narrowcast.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** How the suite talks to the JVMs that it starts: a line of JSON for each request and reply. */
final class Wire {
  /** Sets a message apart from whatever else a JVM prints. */
  private static final String MARK = "@narrowcast ";

  /** What a worker can be asked to do. */
  enum Action {
    DIRTY,
    DESCRIBE,
    /** Build a contender's operands, call it once and check the result. */
    PREPARE,
    WARM,
    SAMPLE,
    /** Free all that has been prepared. */
    RELEASE
  }

  /** An action, with the case and the contender that it is about, if any. */
  record Request(Action action, String subject, String contender) {
    Request(Action action) {
      this(action, "", "");
    }
  }

  /** The result of an action, or why it failed. */
  record Reply(JsonNode result, @Nullable String failure) {}

  static final ObjectMapper JSON = new ObjectMapper();

  private Wire() {}

  static void send(PrintStream out, Object message) {
    out.print(MARK + JSON.valueToTree(message) + "\n");
    out.flush();
  }

  /** Returns the next message, or null at the end. Other lines go to standard error. */
  static <T> @Nullable T receive(BufferedReader in, Class<T> type) {
    try {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        int at = line.indexOf(MARK);
        if (at >= 0) {
          return JSON.readValue(line.substring(at + MARK.length()), type);
        }
        if (!line.startsWith("WARNING: Using incubator modules")) {
          System.err.println(line);
        }
      }
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
