package io.github.narrowcast.processor;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.processor.report.Message;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The page of diagnostics lists what the processor can say. */
class ManualTest {
  private final Markdown diagnostics = Markdown.page("diagnostics");

  @Test
  void everyTagHasOneEntry() {
    assertEquals(
        Stream.of(Message.values()).map(Message::tag).distinct().sorted().toList(),
        diagnostics.matches("(?m)^\\| `\\[(\\w+)]` \\|").stream().sorted().toList());
  }
}
