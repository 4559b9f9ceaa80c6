package io.github.narrowcast.scalar;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.narrowcast.DType;
import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class BuffersTest {
  private static final HexFormat HEX = HexFormat.of();

  @Test
  void packingIsLittleEndianAndLowNibbleFirst() {
    assertPacks(Int4.class, "e107", List.of(Int4.of(1), Int4.of(-2), Int4.of(7)));
    assertPacks(Float4E2M1.class, "2c", List.of(Float4E2M1.of(-2), Float4E2M1.ONE));
    assertPacks(UInt8.class, "c801", List.of(UInt8.of(200), UInt8.ONE));
    assertPacks(BFloat16.class, "803f00c0", List.of(BFloat16.ONE, BFloat16.of(-2)));
    assertPacks(Int32.class, "feffffff", List.of(Int32.of(-2)));
    assertPacks(Float32.class, "0000c03f", List.of(Float32.of(1.5f)));
    assertPacks(Int16.class, "", List.of());
  }

  private static <T extends Scalar<T> & Storable> void assertPacks(
      Class<T> type, String hex, List<T> values) {
    assertEquals(hex, HEX.formatHex(Buffers.pack(values)));
    assertEquals(values, Buffers.unpack(type, HEX.parseHex(hex), values.size()));
  }

  @Test
  void storesNeedNoAlignmentAndSpareTheirNeighbours() {
    byte[] bytes = HEX.parseHex("aaaaaaaaaa");
    MemorySegment memory = MemorySegment.ofArray(bytes);
    Buffers.store(Int4.of(-1), memory, 0);
    Buffers.store(UInt4.of(3), memory, 3);
    Buffers.store(Float16.ONE, memory.asSlice(1), 1);
    assertEquals("af3aaa003c", HEX.formatHex(bytes));
  }

  @Test
  void codesInArraysAreZeroExtended() {
    short[] shorts = {0, -2};
    assertEquals(0xFFFE, Codes.get(DType.I16, shorts, 1));
    assertEquals(0xE, Codes.get(DType.I4, new byte[] {(byte) 0xE1}, 1));
    float[] floats = new float[2];
    Codes.set(DType.F32, floats, 1, 0x3F80_0000);
    assertArrayEquals(new float[] {0, 1}, floats);
  }

  @Test
  void hugeAndNegativeIndicesDoNotWrapIntoTheMemory() {
    MemorySegment segment = MemorySegment.ofArray(new int[4]);
    assertThrows(IndexOutOfBoundsException.class, () -> Codes.get(DType.I32, segment, 1L << 62));
    assertThrows(IndexOutOfBoundsException.class, () -> Codes.get(DType.I32, new int[4], 1L << 32));
    assertThrows(IndexOutOfBoundsException.class, () -> Codes.set(DType.I4, new byte[4], -1, 0));
  }

  @Test
  void unsuitableMemoryIsRefused() {
    assertEquals(
        "BF16 is carried by short[] or a MemorySegment, not by byte[]",
        assertThrows(IllegalArgumentException.class, () -> Codes.get(DType.BF16, new byte[4], 0))
            .getMessage());
    assertEquals(
        "5 elements of Int4 take 3 bytes, but there are 2",
        assertThrows(
                IllegalArgumentException.class, () -> Buffers.unpack(Int4.class, new byte[2], 5))
            .getMessage());
  }

  @Test
  void stagingTypesAreNeverStored() {
    assertFalse(Storable.class.isAssignableFrom(Int5.class));
    assertThrows(UnsupportedOperationException.class, () -> DType.I5.byteSize(2));
    assertThrows(UnsupportedOperationException.class, () -> Codes.get(DType.I9, new short[1], 0));
  }

  @Test
  void everyStorableClassFindsItsRow() {
    for (Class<?> type : Storable.class.getPermittedSubclasses()) {
      assertEquals(
          type.getSimpleName(), Storable.storageOf(type.asSubclass(Storable.class)).typeName());
    }
    assertThrows(IllegalArgumentException.class, () -> Storable.storageOf(Storable.class));
  }
}
