package io.github.narrowcast.processor.write;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The part that all row loops share. Rows go in fours that lie far apart, which the prefetcher
 * follows better than neighbours. A vector method takes one, two or all four of them, as many as
 * keep it small, and stores their lanes in the job; the runtime then adds up the lanes of the four
 * together.
 */
final class Quads {
  private Quads() {}

  /** The parameters of a vector method that takes so many rows, and x unless its type is null. */
  static List<String> parameters(@Nullable String xType, String wType, int rows) {
    List<String> parameters =
        new ArrayList<>(List.of(wType + " ws", "RowJob job", "int slot", "int row"));
    if (xType != null) {
      parameters.addFirst(xType + " xs");
    }
    if (rows > 1) {
      parameters.add("int apart");
    }
    return parameters;
  }

  /** The most rows for which a body stays within {@link Code#MAX_VECTOR_CALLS}. */
  static int rows(IntFunction<Code> body) {
    return body.apply(4).isSmall() ? 4 : body.apply(2).isSmall() ? 2 : 1;
  }

  /** Spells the number of a method's row. */
  static String row(int r) {
    return r == 0 ? "row" : r == 1 ? "row + apart" : "row + " + r + " * apart";
  }

  /** Spells where the lanes of a row's sum lie in the job. A cosine has three planes of sums. */
  static String lanes(int plane, int r) {
    int vector = 4 * plane + r;
    return "job.lanes, " + (vector == 0 ? "slot" : "(slot + " + vector + ")") + " * LANES";
  }

  /**
   * Writes the loop over the job's rows, which leaves in {@code done} the elements that vectors
   * took.
   *
   * @param takesX whether the first method reads x where it lies
   * @param rest whether a second method takes single vectors after the first
   */
  static void loop(
      Code code, int rows, boolean takesX, boolean rest, boolean integers, int planes) {
    code.let("int", "done", "0");
    code.let("int", "apart", "(job.rows + 3) / 4");
    code.open("for (int first = 0; Spi.VECTORS && first < apart; first++)");
    code.open("for (int slot = 0; slot < 4 && first + slot * apart < job.rows; slot += %d)", rows);
    code.let("int", "row", "first + slot * apart");
    String arguments = "ws, job, slot, row" + (rows > 1 ? ", apart" : "");
    code.line("done = Vectors.run(%s%s)", takesX ? "xs, " : "", arguments);
    if (rest) {
      code.open("if (done <= job.count - 16)");
      code.line("done = Vectors.rest(xs, %s, done)", arguments).close();
    }
    code.close();
    for (int plane = 0; plane < planes; plane++) {
      String at =
          plane == 0 ? "job.at" : plane == 1 ? "job.at + job.plane" : "job.at + 2 * job.plane";
      code.line(
          "Folds.%s(job.lanes, %d, job.sums, %s + first, apart)",
          integers ? "ints" : "floats", 4 * plane, at);
    }
    code.close();
  }
}
