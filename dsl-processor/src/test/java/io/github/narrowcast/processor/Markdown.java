package io.github.narrowcast.processor;

import java.util.List;
import java.util.regex.Pattern;

/** A page of the manual. */
public record Markdown(String text) {
  public static Markdown page(String name) {
    return new Markdown(Sources.read("../docs/" + name + ".md"));
  }

  /** The rows of the table under a heading, without its header, as they are written. */
  public List<String> table(String heading) {
    String section = matches("(?s)\n## " + Pattern.quote(heading) + "\n(.*?)(\n## |$)").getFirst();
    return section.lines().filter(line -> line.startsWith("|")).skip(2).toList();
  }

  /** The first group of each match. */
  List<String> matches(String regex) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
