package io.github.narrowcast.processor.write;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part that all row loops share. A vector method takes one, two or four rows, as many as keep
 * it small, and stores their lanes in the job; the runtime adds up the lanes of four together. The
 * rows of one call lie far apart, and the next call takes their neighbours: the prefetcher follows
 * only streams that are distinct and never pause.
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

  /**
   * Ends a {@link #loop} with a call of the method {@code tail}. Were its scalar loop written here,
   * the vectors would have used up its budget for inlining.
   */
  static Code callTail(Code code) {
    return code.open("if (done < job.count)").line("tail(xs, ws, job, done)").close();
  }

  static List<String> tailParameters(List<String> parameters) {
    return Stream.concat(parameters.stream(), Stream.of("int done")).toList();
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
   * @param ragged the test for a job whose first method is {@code ragged}, if there is one
   * @param rest the test for a call of {@code rest} after the first method, if there is one
   */
  static void loop(
      Code code,
      int rows,
      boolean takesX,
      @Nullable String ragged,
      @Nullable String rest,
      boolean integers,
      int planes) {
    code.let("int", "done", "0");
    if (rows > 1) {
      code.let("int", "apart", "(job.rows + 3) / 4%s", rows == 4 ? "" : " * 2");
    }
    code.open(
        "for (int first = 0; Spi.VECTORS && first < %s; first%s)",
        rows > 1 ? "apart" : "job.rows", rows == 4 ? "++" : " += " + 4 / rows);
    code.open(
        "for (int slot = 0, row = first; slot < 4 && row < job.rows; slot += %d, row++)", rows);
    String arguments = "ws, job, slot, row" + (rows > 1 ? ", apart" : "");
    String run = Code.format("Vectors.run(%s%s)", takesX ? "xs, " : "", arguments);
    if (ragged == null) {
      code.line("done = %s", run);
    } else {
      code.line("done = %s\n? Vectors.ragged(%s)\n: %s", ragged, arguments, run);
    }
    if (rest != null) {
      code.open("if (%s)", rest);
      code.line("done = Vectors.rest(xs, %s, done)", arguments).close();
    }
    code.close();
    for (int plane = 0; plane < planes; plane++) {
      String at =
          plane == 0 ? "job.at" : plane == 1 ? "job.at + job.plane" : "job.at + 2 * job.plane";
      code.line(
          "Folds.%s(job.lanes, %d, job.sums, %s + first, %s)",
          integers ? "ints" : "floats",
          4 * plane,
          at,
          rows == 4 ? "apart, 2 * apart" : rows == 2 ? "apart, 1" : "1, 2");
    }
    code.close();
  }
}
