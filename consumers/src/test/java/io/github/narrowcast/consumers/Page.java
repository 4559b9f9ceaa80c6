package io.github.narrowcast.consumers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A page of the manual, or one section of it. */
record Page(String text) {
  static final Path ROOT = Path.of("..");
  static final Page README = read(ROOT.resolve("README.md"));
  static final Page SETUP = read(ROOT.resolve("docs/setup.md"));

  static Page read(Path path) {
    try {
      return new Page(Files.readString(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Page section(String heading) {
    return new Page(find("\n## " + Pattern.quote(heading) + "\n(.*?)(\n## |$)").getFirst());
  }

  /** The fenced blocks in a language. */
  List<String> blocks(String language) {
    return find("```" + language + "\n(.*?)```");
  }

  String block(String language) {
    return blocks(language).getFirst();
  }

  /** The first group of each match. */
  List<String> find(String regex) {
    return Pattern.compile(regex, Pattern.DOTALL)
        .matcher(text)
        .results()
        .map(m -> m.group(1))
        .toList();
  }
}
