package io.github.narrowcast.toolkit;

import static io.github.narrowcast.toolkit.FileBytes.gguf;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.github.narrowcast.Format;
import io.github.narrowcast.Storage;
import io.github.narrowcast.scalar.Q8_0;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GgufTest {
  private static final int U8 = 0;
  private static final int U32 = 4;
  private static final int STRING = 8;
  private static final int ARRAY = 9;
  private static final int F32_TENSOR = 0;
  private static final int Q8_0_TENSOR = 8;

  @TempDir Path folder;

  private ModelFile open(FileBytes bytes) throws IOException {
    return Gguf.open(bytes.writeTo(folder.resolve("model.gguf")));
  }

  private void assertRefused(FileBytes bytes, String cause) throws IOException {
    FileBytes.assertRefused(bytes.writeTo(folder.resolve("bad.gguf")), cause);
  }

  @Test
  void readsEveryKindOfValue() throws IOException {
    FileBytes bytes = gguf(0, 14);
    bytes.key("u8", 0).bytes(200).key("i8", 1).bytes(-100);
    bytes.key("u16", 2).u16(60_000).key("i16", 3).u16(-30_000);
    bytes.key("u32", 4).u32(-1).key("i32", 5).u32(-1);
    bytes.key("u64", 10).u64(-1).key("i64", 11).u64(-1);
    bytes.key("f32", 6).f32(0.15625f).key("f64", 12).u64(Double.doubleToLongBits(0.1));
    bytes.key("bool", 7).bytes(1).key("text", 8).string("grüße");
    bytes.key("half a character", 8).u64(1).bytes(0xC3);
    bytes.key("nested", 9).u32(ARRAY).u64(2);
    bytes.u32(STRING).u64(2).string("a").string("").u32(U8).u64(0);
    try (ModelFile file = open(bytes)) {
      assertEquals(
          List.<Object>of(
              200L,
              -100L,
              60_000L,
              -30_000L,
              4_294_967_295L,
              -1L,
              new BigInteger("18446744073709551615"),
              -1L,
              0.15625f,
              0.1,
              true,
              "grüße",
              "\uFFFD",
              List.of(List.of("a", ""), List.of())),
          List.copyOf(file.metadata().values()));
    }
  }

  @Test
  void mapsTensorsOutermostAxisFirstAtTheStatedAlignment() throws IOException {
    FileBytes bytes = gguf(2, 1).key("general.alignment", U32).u32(256);
    bytes.tensor("q", Q8_0_TENSOR, 256, 32, 1).tensor("f", F32_TENSOR, 0, 3, 2).align(256);
    bytes.f32(1, 2, 3, 4, 5, 6).align(256);
    bytes.u16(0x3800).bytes(0, -6).zeros(30); // The scale is 0.5.
    try (ModelFile file = ModelFile.open(bytes.writeTo(folder.resolve("blob")))) {
      assertEquals(List.of("q", "f"), List.copyOf(file.names()));
      assertArrayEquals(new long[] {2, 3}, file.tensor("f").shape());
      assertEquals(4, file.tensor("f").getFloat(1, 0));
      assertEquals(Format.Q8_0, file.tensor("q").as(Q8_0.class).storage());
      assertEquals(-6, file.bytes("q").get(JAVA_BYTE, 3));
    }
  }

  /** The sizes are those of 256 elements in ggml. */
  @ParameterizedTest
  @CsvSource({
    "0,F32,1024,true",
    "1,F16,512,true",
    "2,Q4_0,144,true",
    "3,Q4_1,160,true",
    "8,Q8_0,272,true",
    "12,Q4_K,144,true",
    "13,Q5_K,176,true",
    "14,Q6_K,210,true",
    "24,I8,256,true",
    "25,I16,512,true",
    "26,I32,1024,true",
    "30,BF16,512,true",
    "39,MXFP4,136,true",
    "6,Q5_0,176,false",
    "7,Q5_1,192,false",
    "10,Q2_K,84,false",
    "11,Q3_K,110,false",
    "20,IQ4_NL,144,false",
    "23,IQ4_XS,136,false",
    "28,F64,2048,false",
    "35,TQ2_0,66,false",
    "40,NVFP4,144,false"
  })
  void knowsTheSizeOfAType(int id, String name, int size, boolean ours) throws IOException {
    try (ModelFile file = open(gguf(1, 0).tensor("t", id, 0, 256).align(32).zeros(size + 64))) {
      TensorInfo info = file.info("t");
      Storage storage = info.storage();
      assertEquals(name, info.type());
      assertEquals(size, info.byteSize());
      assertEquals(ours ? name : null, storage == null ? null : storage.name());
    }
    assertRefused(gguf(1, 0).tensor("t", id, 0, 256).align(32).zeros(size - 1), "is truncated");
  }

  @Test
  void anUnknownTypeReachesToTheNextTensor() throws IOException {
    FileBytes bytes = gguf(4, 0).tensor("new", 99, 0, 7).tensor("none", 99, 32, 0);
    bytes.tensor("f", F32_TENSOR, 32, 1).tensor("last", 99, 64, 7).align(32);
    try (ModelFile file = open(bytes.zeros(32).f32(5).align(32).zeros(9))) {
      assertEquals("TYPE_99 [7]", file.info("new").toString());
      assertNull(file.info("new").storage());
      assertEquals(32, file.bytes("new").byteSize());
      assertEquals(9, file.bytes("last").byteSize());
      assertEquals(5, file.tensor("f").getFloat(0));
    }
  }

  @Test
  void readsVersionTwoButNotOneOrBigEndian() throws IOException {
    try (ModelFile file = open(new FileBytes().text("GGUF").u32(2).u64(0).u64(0))) {
      assertEquals(0, file.names().size());
    }
    assertRefused(new FileBytes().text("GGUF").u32(1).zeros(16), "is GGUF version 1");
    assertRefused(new FileBytes().text("GGUF").bytes(0, 0, 0, 3).zeros(16), "is big-endian");
    assertRefused(new FileBytes().text("<!DOCTYPE html>"), "is not a GGUF file");
  }

  @Test
  void refusesCountsPastTheLimits() throws IOException {
    assertRefused(gguf(1_000_001, 0), "1000001 tensors exceed the limit of 1000000");
    assertRefused(gguf(0, -1), "18446744073709551615 metadata keys exceed");
    assertRefused(gguf(0, 1).key("a", ARRAY).u32(U8).u64(1L << 40), "items in metadata arrays");
    assertRefused(
        gguf(0, 1).key("a", ARRAY).u32(ARRAY).u64(3_000_000).u32(U8).u64(3_000_000),
        "6000000 items in metadata arrays");
    assertRefused(gguf(1, 0).tensor("t", F32_TENSOR, 0, 1, 1, 1, 1, 1), "5 axes");
    FileBytes nested = gguf(0, 1).key("a", ARRAY);
    for (int i = 0; i < 100; i++) {
      nested.u32(ARRAY).u64(1);
    }
    assertRefused(nested, "17 levels of nesting");
  }

  @Test
  void refusesBadMetadata() throws IOException {
    assertRefused(gguf(0, 1).u64(1L << 40), "is truncated: the header needs 1099511627776 bytes");
    assertRefused(gguf(0, 1).key("a", 13), "'a' has the unknown value type 13");
    assertRefused(gguf(0, 2).key("a", U8).bytes(1).key("a", U8).bytes(1), "two metadata keys");
    assertRefused(gguf(0, 1).key("general.alignment", U32).u32(0), "general.alignment is 0");
    assertRefused(gguf(0, 1).key("general.alignment", U32).u32(48), "general.alignment is 48");
  }

  @Test
  void refusesBadTensors() throws IOException {
    assertRefused(gguf(1, 0).tensor("t", Q8_0_TENSOR, 0, 48, 2), "not whole blocks of 32");
    assertRefused(gguf(1, 0).tensor("t", F32_TENSOR, 0, -1), "impossibly large");
    assertRefused(gguf(1, 0).tensor("t", F32_TENSOR, 0, 1L << 32, 1L << 32), "impossibly large");
    assertRefused(gguf(1, 0).tensor("t", F32_TENSOR, 4, 1), "not a multiple of 32");
    assertRefused(gguf(1, 0).tensor("t", F32_TENSOR, -32, 1).zeros(64), "below 2^63");
    assertRefused(
        gguf(2, 0).tensor("a", F32_TENSOR, 0, 9).tensor("b", F32_TENSOR, 32, 1).zeros(99),
        "'a' and 'b' overlap");
    assertRefused(
        gguf(2, 0).tensor("a", F32_TENSOR, 0, 1).tensor("a", F32_TENSOR, 32, 1).zeros(99),
        "two tensors named 'a'");
  }
}
