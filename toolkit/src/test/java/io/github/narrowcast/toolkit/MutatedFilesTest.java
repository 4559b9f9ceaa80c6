package io.github.narrowcast.toolkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.narrowcast.Tensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A damaged file either opens, with every tensor usable, or is refused with one line. For a longer
 * run, set the properties {@code fuzz.rounds} and {@code fuzz.seed}.
 */
class MutatedFilesTest {
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 10_000);
  private static final byte[] NOTABLE = "\0\1\4\11\177{}[]\",:-.0129e\\".getBytes(UTF_8);

  private final Random random = new Random(Long.getLong("fuzz.seed", 1));

  @TempDir Path folder;

  private static FileBytes safetensors() {
    return FileBytes.safetensors(
            """
            {`__metadata__`:{`k`:`v`},`a`:{`dtype`:`F32`,`shape`:[2,3],`data_offsets`:[0,24]},\
            `b`:{`dtype`:`F4`,`shape`:[4],`data_offsets`:[24,26],`x`:[{`y`:null}]},\
            `c`:{`dtype`:`I8`,`shape`:[0,99999999],`data_offsets`:[26,26]}}\
            """)
        .zeros(26);
  }

  @Test
  void safetensorsFile() throws IOException {
    fuzz(safetensors(), ROUNDS, Safetensors::read, "model.safetensors");
  }

  @Test
  void shardIndex() throws IOException {
    safetensors().writeTo(folder.resolve("s"));
    String json = "{`metadata`:{`n`:26,`m`:[1]},`weight_map`:{`a`:`s`,`b`:`s`}}".replace('`', '"');
    fuzz(new FileBytes().text(json), ROUNDS / 5, Safetensors::read, "model.index.json");
  }

  @Test
  void ggufFile() throws IOException {
    FileBytes bytes = FileBytes.gguf(3, 3).key("general.alignment", 4).u32(8);
    bytes.key("s", 8).string("text").key("a", 9).u32(9).u64(1).u32(8).u64(2).string("x").string("");
    bytes.tensor("f", 0, 0, 2, 2).tensor("q", 2, 16, 32, 1).tensor("new", 77, 40, 5);
    fuzz(bytes.align(8).zeros(48), ROUNDS, (file, _) -> GgufReader.read(file), "model.gguf");
  }

  /** Mutants stay in memory, which is far quicker than writing and mapping each. */
  private void fuzz(FileBytes original, int rounds, ModelFile.Reader reader, String name)
      throws IOException {
    int opened = 0;
    for (int round = 0; round < rounds; round++) {
      byte[] bytes = original.toArray();
      for (int edits = 1 + random.nextInt(3); edits > 0 && bytes.length > 0; edits--) {
        bytes = mutate(bytes);
      }
      Arena arena = Arena.ofAuto();
      MemorySegment memory = MemorySegment.ofArray(bytes);
      try {
        checkUsable(reader.read(new MappedFile(folder.resolve(name), memory), arena), bytes.length);
        opened++;
      } catch (ModelFileException refusal) {
        assertEquals(1, refusal.getMessage().lines().count());
      } catch (RuntimeException | IOException crash) {
        throw new AssertionError("on " + HexFormat.of().formatHex(bytes), crash);
      }
    }
    assertTrue(
        opened > rounds / 200 && opened < rounds * 0.9, opened + " of " + rounds + " opened");
  }

  private static void checkUsable(Contents contents, long fileSize) {
    long total = 0;
    for (TensorInfo info : contents.tensors().values()) {
      total += info.byteSize();
      if (info.storage() != null) {
        Tensor<?> tensor = Tensor.wrap(info.storage(), info.bytes(), info.shape());
        assertEquals(info.byteSize(), info.storage().byteSize(tensor.length()));
      }
    }
    assertTrue(total <= fileSize);
  }

  private byte[] mutate(byte[] bytes) {
    int at = random.nextInt(bytes.length);
    int end = Math.min(bytes.length, at + 1 + random.nextInt(8));
    switch (random.nextInt(8)) {
      case 0 -> {
        return Arrays.copyOf(bytes, at);
      }
      case 1 -> Arrays.fill(bytes, at, end, (byte) -1);
      case 2 -> Arrays.fill(bytes, at, end, NOTABLE[random.nextInt(NOTABLE.length)]);
      case 3 -> System.arraycopy(bytes, at, bytes, random.nextInt(at + 1), end - at);
      case 4, 5 -> bytes[at] = NOTABLE[random.nextInt(NOTABLE.length)];
      default -> bytes[at] = (byte) (bytes[at] ^ (1 << random.nextInt(8)));
    }
    return bytes;
  }
}
