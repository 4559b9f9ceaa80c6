package demo;

import io.github.narrowcast.Tensor;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.toolkit.Casts;
import io.github.narrowcast.toolkit.ModelFile;
import io.github.narrowcast.toolkit.Safetensors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;

/** Reaches the dependencies of the optional modules: the assembler and the JSON parser. */
class Extras {
  static void run() {
    byte[] threes = new byte[64 * 256];
    Arrays.fill(threes, (byte) 3);
    int[] y = new int[64 * 64];
    new LinearImpl().apply(threes, threes, y, 64, 64, 256);
    System.out.println("sums " + Arrays.stream(y).distinct().boxed().toList());

    short[] bits = new short[1];
    Casts.toBf16(new float[] {1.5f}, bits, 1);
    Path path = Path.of("w.safetensors");
    try {
      Safetensors.write(path, Map.of("w", Tensor.wrap(BFloat16.class, bits, 1)), Map.of());
      try (ModelFile file = ModelFile.open(path)) {
        System.out.println("read " + file.tensor("w").getFloat(0));
      }
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
