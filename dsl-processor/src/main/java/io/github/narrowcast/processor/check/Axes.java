package io.github.narrowcast.processor.check;

import io.github.narrowcast.processor.model.Buffer;
import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Site;
import io.github.narrowcast.processor.report.Words;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Groups of axes, each a string with one ASCII letter per axis. */
final class Axes {
  /** Stands for axes that an earlier mistake has hidden. Rules that need them keep quiet. */
  static final String UNKNOWN = "?";

  static final int LIMIT = 16;

  private static final Pattern WHITESPACE = Pattern.compile("\\p{IsWhite_Space}+");

  private Axes() {}

  static boolean isKnown(String axes) {
    return !axes.equals(UNKNOWN);
  }

  /** Whether the group consists of letters, rather than standing for some other shape. */
  static boolean isNamed(String axes) {
    return isKnown(axes) && !axes.equals(Buffer.ANY_SHAPE);
  }

  static boolean isLetter(int c) {
    return c < 0x80 && Character.isLetter(c);
  }

  static String compact(String text) {
    return WHITESPACE.matcher(text).replaceAll("");
  }

  static char last(String axes) {
    return axes.charAt(axes.length() - 1);
  }

  /** The distinct axes that pass a test, in their order. */
  static String select(String axes, IntPredicate test) {
    return join(axes.chars().distinct().filter(test));
  }

  static String without(String axes, String others) {
    return select(axes, axis -> others.indexOf(axis) < 0);
  }

  static String distinct(String axes) {
    return without(axes, "");
  }

  static String join(IntStream axes) {
    return axes.collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }

  /** Parses one group, or reports why not and returns {@link #UNKNOWN}. */
  static String parse(String text, Site site, Report report) {
    String axes = compact(text);
    return checkGroups(text, site, report, axes) ? axes : UNKNOWN;
  }

  /** Whether the groups that were cut from {@code text} are well formed, alone and together. */
  static boolean checkGroups(String text, Site site, Report report, String... groups) {
    String quoted = Words.quote(text);
    String all = String.join("", groups);
    int stray = all.codePoints().filter(c -> !isLetter(c)).findFirst().orElse(-1);
    if (all.contains("...")) {
      report.add(site, Message.ELLIPSIS, quoted);
      return false;
    }
    if (stray >= 0) {
      report.add(site, Message.SUBSCRIPT_CHARACTER, quoted, Words.quote(Character.toString(stray)));
      return false;
    }
    int before = report.count();
    StringBuilder repeated = new StringBuilder();
    for (String group : groups) {
      repeated.append(select(group, axis -> group.indexOf(axis) != group.lastIndexOf(axis)));
    }
    if (!repeated.isEmpty()) {
      report.add(site, Message.REPEATED_AXIS, quoted, Words.axes(distinct(repeated.toString())));
    }
    if (distinct(all).length() > LIMIT) {
      report.add(site, Message.TOO_MANY_AXES, quoted, distinct(all).length(), LIMIT);
    }
    return report.count() == before;
  }

  /**
   * Whether every axis that an attribute names is among those of its owner.
   *
   * @param subject the attribute as it was written
   */
  static boolean checkWithin(
      String axes, String subject, String owner, String ownerAxes, Site site, Report report) {
    if (axes.isEmpty()) {
      return true;
    }
    if (!isKnown(axes) || !isKnown(ownerAxes)) {
      return false;
    }
    String strangers = without(axes, ownerAxes);
    if (!isNamed(ownerAxes)) {
      report.add(site, Message.UNNAMED_AXES, subject);
    } else if (!strangers.isEmpty()) {
      report.add(
          site, Message.UNKNOWN_AXIS, subject, Words.axes(strangers), owner, Words.axes(ownerAxes));
    }
    return strangers.isEmpty();
  }
}
