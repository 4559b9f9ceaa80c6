package io.github.narrowcast.samples;

import io.github.narrowcast.toolkit.ModelFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The command line of a sample that takes one model file or none. */
final class CommandLine {
  private CommandLine() {}

  /** Runs the sample. A bad file ends the program with one line and status 2. */
  static void run(String[] args, Consumer<ModelFile> onFile, Runnable onOwnData) {
    if (args.length > 1) {
      fail("expected at most one file; quote a path that has spaces");
    } else if (args.length == 0) {
      onOwnData.run();
    } else {
      try (ModelFile file = ModelFile.open(path(args[0]))) {
        onFile.accept(file);
      } catch (IOException e) {
        fail(e.getMessage());
      } catch (IllegalArgumentException e) {
        fail(args[0] + ": " + e.getMessage());
      }
    }
  }

  /** A shell leaves the tilde in {@code -Dfile=~/model.gguf} as it is. */
  private static Path path(String name) {
    return name.startsWith("~/")
        ? Path.of(System.getProperty("user.home"), name.substring(2))
        : Path.of(name);
  }

  static void fail(@Nullable String message) {
    System.err.println("error: " + message);
    System.exit(2);
  }
}
