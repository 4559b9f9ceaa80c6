package io.github.narrowcast.processor.check;

import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Site;
import io.github.narrowcast.processor.report.Words;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A parsed {@code extents} attribute.
 *
 * @param complete whether every item was understood
 */
record FixedExtents(Map<Character, Long> values, boolean complete) {
  /** Keeps the size of every operand, even in bits, well within a long. */
  private static final int LIMIT_LOG2 = 56;

  private static final Pattern ITEM = Pattern.compile("([a-zA-Z])=([0-9]+)");

  /** Parses a list such as "k=768, n=64" for a kernel with the given axes. */
  static FixedExtents parse(String text, String axes, Site site, Report report) {
    int before = report.count();
    String compact = Axes.compact(text);
    Map<Character, Long> values = new TreeMap<>();
    for (String item : compact.isEmpty() ? new String[0] : compact.split(",", -1)) {
      Matcher matcher = ITEM.matcher(item);
      if (!matcher.matches()) {
        report.add(site, Message.EXTENT_SYNTAX, Words.quote(item));
        break;
      }
      if (values.put(item.charAt(0), parseSaturating(matcher.group(2))) != null) {
        report.add(site, Message.EXTENT_TWICE, item.charAt(0));
        break;
      }
    }
    String named = Axes.join(values.keySet().stream().mapToInt(axis -> axis));
    Axes.checkWithin(named, "extents = " + Words.quote(text), "the kernel", axes, site, report);
    if (exceedsLimit(values)) {
      report.add(site, Message.EXTENT_TOO_LARGE, Words.quote(text), LIMIT_LOG2);
    }
    boolean complete = report.count() == before;
    return new FixedExtents(complete ? Collections.unmodifiableMap(values) : Map.of(), complete);
  }

  /** The extents of some of the axes. */
  FixedExtents of(String axes) {
    Map<Character, Long> kept = new TreeMap<>(values);
    kept.keySet().removeIf(axis -> axes.indexOf(axis) < 0);
    return new FixedExtents(Collections.unmodifiableMap(kept), complete);
  }

  private static long parseSaturating(String digits) {
    try {
      return Long.parseLong(digits);
    } catch (NumberFormatException tooLong) {
      return Long.MAX_VALUE;
    }
  }

  private static boolean exceedsLimit(Map<Character, Long> values) {
    long room = 1L << LIMIT_LOG2;
    for (long extent : values.values()) {
      room /= Math.max(extent, 1);
    }
    return room == 0;
  }
}
