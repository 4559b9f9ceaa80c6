package io.github.narrowcast.toolkit;

import java.io.Serial;
import java.nio.file.FileSystemException;
import java.nio.file.Path;

/**
 * Thrown for a model file that is truncated, inconsistent, of another kind or past a limit. The
 * message is one line: the file, then the cause.
 */
public final class ModelFileException extends FileSystemException {
  @Serial private static final long serialVersionUID = 1;

  private static final int MAX_REASON_LENGTH = 500;

  ModelFileException(Path file, String reason) {
    super(file.toString(), null, printable(reason));
  }

  /** A reason quotes names from the file, which may be huge or hold control characters. */
  private static String printable(String reason) {
    int kept = MAX_REASON_LENGTH / 2;
    String brief =
        reason.length() <= MAX_REASON_LENGTH
            ? reason
            : reason.substring(0, kept) + "..." + reason.substring(reason.length() - kept);
    return brief.replaceAll("\\p{Cc}", "?");
  }
}
