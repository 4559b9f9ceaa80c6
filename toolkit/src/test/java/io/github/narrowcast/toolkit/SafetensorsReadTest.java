package io.github.narrowcast.toolkit;

import static io.github.narrowcast.toolkit.FileBytes.assertRefused;
import static io.github.narrowcast.toolkit.FileBytes.safetensors;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.narrowcast.DType;
import io.github.narrowcast.Tensor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SafetensorsReadTest {
  @TempDir Path folder;
  private Path path;

  @BeforeEach
  void nameTheFile() {
    path = folder.resolve("model.safetensors");
  }

  private Path mixedFile() throws IOException {
    return safetensors(
            """
            {`größe`: {`data_offsets`: [5, 21], `shape`: [2, 2], `dtype`: `F32`, `note`: [{}]},
             `__metadata__`: {`format`: `pt`},
             `ids`: {`dtype`: `U32`, `shape`: [1], `data_offsets`: [1, 5]},
             `none`: {`dtype`: `BF16`, `shape`: [0, 7], `data_offsets`: [1, 1]},
             `one`: {`dtype`: `I8`, `shape`: [], `data_offsets`: [0, 1]}}\s\s
            """)
        .bytes(-7, 1, 2, 3, 4)
        .f32(1.5f, -2, 0.25f, 8)
        .writeTo(path);
  }

  @Test
  void readsUnalignedScalarAndEmptyTensors() throws IOException {
    try (ModelFile file = Safetensors.open(mixedFile())) {
      assertEquals(List.of("größe", "ids", "none", "one"), List.copyOf(file.names()));
      assertEquals(Map.of("format", "pt"), file.metadata());
      assertEquals(0.25f, file.tensor("größe").getFloat(1, 0));
      assertEquals(-7, file.tensor("one").getInt());
      assertArrayEquals(new long[] {0, 7}, file.tensor("none").shape());
      assertEquals("F32 [2, 2]", file.info("größe").toString());
      assertTrue(file.bytes("größe").isMapped() && file.bytes("größe").isReadOnly());
    }
  }

  @Test
  void missingTypeGivesBytesButNoTensor() throws IOException {
    try (ModelFile file = Safetensors.open(mixedFile())) {
      assertArrayEquals(new byte[] {1, 2, 3, 4}, file.bytes("ids").toArray(JAVA_BYTE));
      assertEquals(
          path + ": tensor 'ids' is U32, a type that Narrowcast lacks",
          assertThrows(UnsupportedOperationException.class, () -> file.tensor("ids")).getMessage());
      assertEquals(
          path + ": no tensor is named 'w'; it has [größe, ids, none, ...]",
          assertThrows(NoSuchElementException.class, () -> file.tensor("w")).getMessage());
    }
  }

  @Test
  void viewsServeAnyThreadUntilClosed() throws IOException {
    ModelFile file = Safetensors.open(mixedFile());
    Tensor<?> view = file.tensor("größe");
    assertEquals(8, CompletableFuture.supplyAsync(() -> view.getFloat(1, 1)).join());
    file.close();
    file.close();
    assertThrows(IllegalStateException.class, () -> view.getFloat(1, 1));
    assertThrows(IllegalStateException.class, () -> file.bytes("ids"));
  }

  @ParameterizedTest
  @CsvSource({
    "I8,4,I8",
    "U8,4,U8",
    "I16,8,I16",
    "I32,16,I32",
    "F4,2,F4E2M1",
    "F8_E4M3,4,F8E4M3",
    "F8_E5M2,4,F8E5M2",
    "F8_E8M0,4,E8M0",
    "BF16,8,BF16",
    "F16,8,F16",
    "F32,16,F32",
    "BOOL,4,",
    "U16,8,",
    "U32,16,",
    "I64,32,",
    "U64,32,",
    "F64,32,",
    "C64,32,",
    "F6_E2M3,3,",
    "F6_E3M2,3,",
    "F8_E4M3FNUZ,4,",
    "F8_E5M2FNUZ,4,"
  })
  void knowsTheSizeOfEveryDtype(String type, int size, DType dtype) throws IOException {
    String json = "{`t`: {`dtype`: `%s`, `shape`: [%s], `data_offsets`: [0, %s]}}";
    try (ModelFile file =
        Safetensors.open(safetensors(json.formatted(type, 4, size)).zeros(size).writeTo(path))) {
      assertEquals(type, file.info("t").type());
      assertEquals(dtype, file.info("t").storage());
    }
    Path wrong = folder.resolve("wrong");
    assertRefused(
        safetensors(json.formatted(type, 8, size)).zeros(size).writeTo(wrong),
        "needs " + 2 * size + " bytes but its data_offsets span " + size);
  }

  @Test
  void listsAnUnknownDtypeAndAcceptsNullMetadata() throws IOException {
    safetensors(
            "{`__metadata__`: null, `t`: {`dtype`: `F3`, `shape`: [8], `data_offsets`: [0, 3]}}")
        .zeros(3)
        .writeTo(path);
    try (ModelFile file = Safetensors.open(path)) {
      assertNull(file.info("t").storage());
      assertEquals(3, file.info("t").byteSize());
      assertEquals(Map.of(), file.metadata());
    }
  }

  @Test
  void readsPastTwoGigabytes() throws IOException {
    safetensors("{`w`: {`dtype`: `I8`, `shape`: [600000, 4096], `data_offsets`: [0, 2457600000]}}")
        .writeTo(path);
    try (FileChannel sparse = FileChannel.open(path, StandardOpenOption.WRITE)) {
      assertEquals(1, sparse.write(ByteBuffer.wrap(new byte[] {9}), sparse.size() + 2457599999L));
    }
    try (ModelFile file = Safetensors.open(path)) {
      assertEquals(9, file.tensor("w").getInt(599_999, 4095));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          `dtype`: `U8`, `shape`: [9], `data_offsets`: [0, 9]     | is truncated: tensor 't' needs 9
          `dtype`: `U8`, `shape`: [2], `data_offsets`: [0, 2]     | 2 bytes of data that belong to no
          `dtype`: `U8`, `shape`: [3], `data_offsets`: [1, 4]     | 1 bytes of data that belong to no
          `dtype`: `U8`, `shape`: [4], `data_offsets`: [4, 0]     | [4, 0], not [begin, end]
          `dtype`: `U8`, `shape`: [4], `data_offsets`: [4]        | [4], not [begin, end]
          `dtype`: `U8`, `shape`: [-4], `data_offsets`: [0, 4]    | shape of tensor 't' holds -4
          `dtype`: `U8`, `shape`: [4.0], `data_offsets`: [0, 4]   | holds 4.0, not an integer
          `dtype`: `U8`, `shape`: [18446744073709551620]          | not an integer from 0 to
          `dtype`: `U8`, `shape`: 4                               | is not an array
          `dtype`: 8                                              | dtype of tensor 't' is not a str
          `shape`: [4], `data_offsets`: [0, 4]                    | has no dtype
          `dtype`: `U8`, `data_offsets`: [0, 4]                   | has no shape
          `dtype`: `U8`, `shape`: [4]                             | has no data_offsets
          `dtype`: `F4`, `shape`: [7], `data_offsets`: [0, 4]     | does not fill whole bytes
          `shape`: [1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,4]            | exceeds the limit of 16
          `x`: [[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]           | nesting depth (17)
          `dtype`: `U8`, `shape`: [4611686018427387905, 4], `data_offsets`: [0, 4] | impossibly large
          `dtype`: `U8`, `shape`: [0, 4294967296, 4294967296], `data_offsets`: [0, 0] | impossibly
          """)
  void refusesABadTensor(String fields, String cause) throws IOException {
    assertRefused(safetensors("{`t`: {" + fields + "}}").zeros(4).writeTo(path), cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          []                           | the JSON is not an object
          {`t`: 1}                     | tensor 't' is not an object
          {`a\\nb`: 1}                 | tensor 'a?b' is not an object
          {} {}                        | more text after
          {`t`: {                      | cut short
          {t: 1}                       | bad JSON
          {`__metadata__`: {`n`: 1}}   | metadata 'n' is not a string
          """)
  void refusesABadHeader(String json, String cause) throws IOException {
    assertRefused(safetensors(json).writeTo(path), cause);
  }

  @Test
  void refusesRepeatedAndOverlappingTensors() throws IOException {
    String entry = "{`dtype`: `U8`, `shape`: [2], `data_offsets`: [0, 2]}";
    String json = "{`a`: " + entry + ", `%s`: " + entry + "}";
    assertRefused(safetensors(json.formatted("a")).zeros(2).writeTo(path), "Duplicate field 'a'");
    assertRefused(safetensors(json.formatted("b")).zeros(4).writeTo(path), "'a' and 'b' overlap");
  }

  @Test
  void refusesAHeaderLengthThatCannotBe() throws IOException {
    assertRefused(new FileBytes().u64(100).text("{}").writeTo(path), "header needs 100 bytes");
    assertRefused(
        new FileBytes().u64(-1).text("{}").writeTo(path),
        "18446744073709551615 bytes of header exceed the limit of 100000000");
  }

  @Test
  void refusesTooManyKeys() throws IOException {
    StringBuilder json = new StringBuilder("{`__metadata__`: {`last`: ``");
    for (int i = 0; i < 1_000_000; i++) {
      json.append(",`").append(i).append("`:``");
    }
    assertRefused(safetensors(json + "}}").writeTo(path), "1000001 keys in one JSON object");
  }

  @Test
  void keepsTheMessageShortForAHugeName() throws IOException {
    assertRefused(safetensors("{`" + "n".repeat(99_999) + "`: 1}").writeTo(path), "n...n");
  }

  @Test
  void saysWhatAnotherKindOfFileIs() throws IOException {
    assertRefused(Files.writeString(path, ""), "is empty");
    assertRefused(Files.writeString(path, "abc"), "is truncated");
    assertRefused(Files.writeString(path, "<!DOCTYPE html>"), "is not a safetensors file");
    assertRefused(Files.writeString(path, "PK\3\4 and so on"), "ZIP archive");
    assertRefused(Files.writeString(path, "version https://git-lfs.example/\n"), "Git LFS pointer");
    assertRefused(folder, "is a folder");

    FileBytes.gguf(0, 0).writeTo(path);
    assertEquals(
        "is a GGUF file, not a safetensors file",
        assertThrows(ModelFileException.class, () -> Safetensors.open(path)).getReason());
    Path absent = folder.resolve("absent");
    assertEquals(
        absent + ": no such file",
        assertThrows(NoSuchFileException.class, () -> Safetensors.open(absent)).getMessage());
  }
}
