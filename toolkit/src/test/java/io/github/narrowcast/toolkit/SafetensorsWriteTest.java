package io.github.narrowcast.toolkit;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.narrowcast.DType;
import io.github.narrowcast.Tensor;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.scalar.Float4E2M1;
import io.github.narrowcast.scalar.Int4;
import io.github.narrowcast.scalar.Int8;
import io.github.narrowcast.scalar.Q4_0;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SafetensorsWriteTest {
  private final Tensor<Float32> pair = Tensor.wrap(Float32.class, new float[] {1, 2}, 2);

  @TempDir Path folder;
  private Path path;

  @BeforeEach
  void nameTheFile() {
    path = folder.resolve("out.safetensors");
  }

  @Test
  void writesTheDocumentedBytes() throws IOException {
    Safetensors.write(
        path,
        Map.of(
            "a", Tensor.wrap(Int8.class, new byte[] {-7}),
            "b", Tensor.wrap(BFloat16.class, new short[] {1, 2, 3, 4}, 2, 2).transpose(),
            "é\"", pair),
        Map.of("z", "1", "format", "pt"));
    FileBytes expected =
        FileBytes.safetensors(
            """
            {`__metadata__`:{`format`:`pt`,`z`:`1`},\
            `é\\``:{`dtype`:`F32`,`shape`:[2],`data_offsets`:[0,8]},\
            `b`:{`dtype`:`BF16`,`shape`:[2,2],`data_offsets`:[8,16]},\
            `a`:{`dtype`:`I8`,`shape`:[],`data_offsets`:[16,17]}}\
            """
                + "  ");
    expected.f32(1, 2).u16(1).u16(3).u16(2).u16(4).bytes(-7);
    assertArrayEquals(expected.toArray(), Files.readAllBytes(path));
  }

  /**
   * The tensor is longer than the writer's buffer, and the odd slice starts 4-bit rows mid-byte.
   */
  @ParameterizedTest
  @EnumSource(names = {"F4E2M1", "U8", "F16", "I32"})
  void writesAnyViewRowMajor(DType dtype) throws IOException {
    byte[] data = new byte[(int) dtype.byteSize(4 * 400 * 401)];
    new Random(1).nextBytes(data);
    Tensor<?> whole = Tensor.wrap(dtype, MemorySegment.ofArray(data), 4, 400, 401);
    Map<String, Tensor<?>> views =
        Map.of(
            "whole", whole,
            "permuted", whole.permute(2, 0, 1),
            "sliced", whole.slice(2, 3, 400),
            "column", whole.select(2, 5).select(0, 1),
            "repeated", whole.strided(7, new long[] {2, 3, 5}, new long[] {0, 401, 2}),
            "empty", whole.slice(1, 9, 9));
    Safetensors.write(path, views);
    try (ModelFile file = Safetensors.open(path)) {
      assertArrayEquals(data, file.bytes("whole").toArray(JAVA_BYTE));
      views.forEach((name, view) -> {
        assertEquals(dtype, file.info(name).storage());
        assertArrayEquals(view.shape(), file.info(name).shape());
        assertRowMajor(data, view, file.bytes(name).toArray(JAVA_BYTE), dtype.bits());
      });
    }
  }

  private static void assertRowMajor(byte[] data, Tensor<?> view, byte[] written, int bits) {
    int nibbles = bits / 4;
    for (long i = 0; i < view.length(); i++) {
      long source = view.offset();
      long rest = i;
      for (int axis = view.rank() - 1; axis >= 0; axis--) {
        source += rest % view.size(axis) * view.stride(axis);
        rest /= view.size(axis);
      }
      for (int n = 0; n < nibbles; n++) {
        assertEquals(nibble(data, source * nibbles + n), nibble(written, i * nibbles + n));
      }
    }
  }

  private static int nibble(byte[] bytes, long index) {
    return (bytes[(int) (index / 2)] >> (index % 2 * 4)) & 15;
  }

  @Test
  void refusesWhatTheFormatCannotHold() throws IOException {
    assertCannotWrite("t", Tensor.allocate(Int4.class, 2), "is I4, which safetensors lacks");
    assertCannotWrite("t", Tensor.allocate(Q4_0.class, 32), "is Q4_0, which safetensors lacks");
    assertCannotWrite("t", Tensor.allocate(Float4E2M1.class, 3), "needs whole bytes");
    assertCannotWrite("__metadata__", pair, "reserves the name");
    assertCannotWrite("\uD800", pair, "unpaired surrogate");
    assertEquals(List.of(), filesInFolder());
  }

  private void assertCannotWrite(String name, Tensor<?> tensor, String cause) {
    Map<String, Tensor<?>> tensors = Map.of(name, tensor);
    String message =
        assertThrows(IllegalArgumentException.class, () -> Safetensors.write(path, tensors))
            .getMessage();
    assertTrue(message.contains(cause), message);
  }

  @Test
  void aFailureHalfWayKeepsTheOldFileAndLeavesNoOther() throws IOException {
    Files.writeString(path, "old");
    Tensor<Int8> freed;
    try (Arena arena = Arena.ofConfined()) {
      freed = Tensor.allocate(Int8.class, arena, 4);
    }
    Map<String, Tensor<?>> tensors = Map.of("first", pair, "second", freed);
    assertThrows(IllegalStateException.class, () -> Safetensors.write(path, tensors));
    assertEquals("old", Files.readString(path));
    assertEquals(List.of(path), filesInFolder());
  }

  @Test
  void namesAPathThatCannotBeWritten() {
    Path lost = folder.resolve("absent").resolve("out");
    assertEquals(
        lost + ": its folder does not exist",
        assertThrows(IOException.class, () -> Safetensors.write(lost, Map.of())).getMessage());
    assertEquals(
        folder + ": is a folder",
        assertThrows(IOException.class, () -> Safetensors.write(folder, Map.of())).getMessage());
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "a mapped file cannot be replaced")
  void replacesTheFileItReadsFromAndKeepsItsPermissions() throws IOException {
    Safetensors.write(path, Map.of("old", pair));
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-r-----"));
    try (ModelFile before = Safetensors.open(path)) {
      Safetensors.write(path, Map.of("new", before.tensor("old").slice(0, 1, 2)));
      assertEquals(1, before.tensor("old").getFloat(0));
    }
    try (ModelFile after = Safetensors.open(path)) {
      assertEquals(2, after.tensor("new").getFloat(0));
    }
    assertEquals("rw-r-----", PosixFilePermissions.toString(Files.getPosixFilePermissions(path)));
  }

  private List<Path> filesInFolder() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
