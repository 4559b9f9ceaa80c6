package io.github.narrowcast.processor.report;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Phrases that messages share: lists, quotations and spelling suggestions. */
public final class Words {
  private static final int LONGEST_QUOTE = 60;

  private Words() {}

  /** "a, b or c". */
  public static String or(Collection<?> items) {
    return list(items, " or ");
  }

  /** "a, b and c". */
  public static String and(Collection<?> items) {
    return list(items, " and ");
  }

  /** "m, n and k", or "none". */
  public static String axes(String letters) {
    return letters.isEmpty() ? "none" : and(letters.chars().mapToObj(Character::toString).toList());
  }

  /** The user's text in quotes, on one line and cut to a readable length. */
  public static String quote(String text) {
    String shown = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    return '"' + shown.replaceAll("\\p{Cc}", " ") + '"';
  }

  /** A sentence that offers the name which {@code wrong} resembles, or else all the names. */
  public static String suggest(String wrong, Collection<String> names) {
    return names.stream()
        .filter(name -> resembles(wrong, name))
        .min(Comparator.comparingInt(name -> distance(wrong, name)))
        .map(name -> "Did you mean " + quote(name) + "?")
        .orElseGet(() -> "Use " + or(names.stream().map(Words::quote).toList()) + ".");
  }

  private static boolean resembles(String wrong, String name) {
    int allowed = (name.length() + 1) / 3;
    return Math.abs(wrong.length() - name.length()) <= allowed && distance(wrong, name) <= allowed;
  }

  /** The Levenshtein distance, ignoring case. */
  private static int distance(String first, String second) {
    String from = first.toLowerCase(Locale.ROOT);
    String to = second.toLowerCase(Locale.ROOT);
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < to.length(); j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replaced, Math.min(row[j], diagonal) + 1);
      }
    }
    return row[to.length()];
  }

  private static String list(Collection<?> items, String conjunction) {
    List<String> words = items.stream().map(Object::toString).toList();
    return words.size() < 2
        ? String.join("", words)
        : String.join(", ", words.subList(0, words.size() - 1)) + conjunction + words.getLast();
  }
}
