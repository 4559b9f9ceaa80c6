package io.github.narrowcast.processor.check;

import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Site;
import io.github.narrowcast.processor.report.Words;

/** The three groups of a two-operand einsum. */
record Subscripts(String a, String b, String output) {
  static final Subscripts UNKNOWN = new Subscripts(Axes.UNKNOWN, Axes.UNKNOWN, Axes.UNKNOWN);

  /** Parses subscripts, or reports why not and returns {@link #UNKNOWN}. */
  static Subscripts parse(String text, Site site, Report report) {
    String[] sides = Axes.compact(text).split("->", -1);
    String[] inputs = sides[0].split(",", -1);
    if (sides.length > 2 || inputs.length != 2) {
      report.add(site, Message.SUBSCRIPT_GROUPS, Words.quote(text));
      return UNKNOWN;
    }
    boolean explicit = sides.length == 2;
    String output = explicit ? sides[1] : "";
    if (!Axes.checkGroups(text, site, report, inputs[0], inputs[1], output)) {
      return UNKNOWN;
    }
    String all = inputs[0] + inputs[1];
    String subject = "The output of " + Words.quote(text);
    return Axes.checkWithin(output, subject, "the inputs", Axes.distinct(all), site, report)
        ? new Subscripts(inputs[0], inputs[1], explicit ? output : implicitOutput(all))
        : UNKNOWN;
  }

  /** NumPy's rule: the axes that appear once, in ASCII order. */
  private static String implicitOutput(String all) {
    return Axes.join(all.chars().filter(c -> all.indexOf(c) == all.lastIndexOf(c)).sorted());
  }

  boolean isKnown() {
    return Axes.isKnown(output);
  }

  String all() {
    return isKnown() ? Axes.distinct(a + b) : Axes.UNKNOWN;
  }

  String reduced() {
    return isKnown() ? Axes.without(a + b, output) : Axes.UNKNOWN;
  }

  /** Whether both inputs have every reduced axis. */
  boolean sharesReducedAxes() {
    return Axes.without(reduced(), a).isEmpty() && Axes.without(reduced(), b).isEmpty();
  }
}
