package io.github.narrowcast.samples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.narrowcast.toolkit.Precision;
import java.util.List;
import org.junit.jupiter.api.Test;

class TrainingTest {
  private static final int STEPS = 3 * Training.WINDOW;

  @Test
  void everyPrecisionLearnsAsWellAsFp32() {
    Training.Run reference = Training.train(Precision.FP32, STEPS);
    double guessing = Math.log(Perceptron.CLASSES);
    assertTrue(reference.curve().getLast() < guessing / 4, reference::toString);
    for (Precision precision : List.of(Precision.FP16, Precision.BF16, Precision.FP8_E4M3)) {
      Training.Run run = Training.train(precision, STEPS);
      assertEquals(0, run.gapTo(reference), Training.MARGIN, run::toString);
      assertNotEquals(reference.curve(), run.curve(), "the run did round its operands");
    }
  }
}
