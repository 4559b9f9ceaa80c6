package io.github.narrowcast.toolkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Builds model files byte by byte, without the code under test. */
final class FileBytes {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  /** The start of a safetensors file. Backticks in the JSON stand for double quotes. */
  static FileBytes safetensors(String json) {
    return new FileBytes().string(json.replace('`', '"'));
  }

  static FileBytes gguf(long tensorCount, long keyCount) {
    return new FileBytes().text("GGUF").u32(3).u64(tensorCount).u64(keyCount);
  }

  /** Checks that opening fails with a line that names the file and holds {@code cause}. */
  static void assertRefused(Path file, String cause) {
    String message =
        assertThrows(ModelFileException.class, () -> ModelFile.open(file)).getMessage();
    assertTrue(message.startsWith(file + ": ") && message.contains(cause), message);
    assertEquals(1, message.lines().count(), message);
  }

  FileBytes key(String name, int valueType) {
    return string(name).u32(valueType);
  }

  FileBytes tensor(String name, int type, long offset, long... innermostFirst) {
    string(name).u32(innermostFirst.length);
    for (long extent : innermostFirst) {
      u64(extent);
    }
    return u32(type).u64(offset);
  }

  FileBytes bytes(int... values) {
    for (int value : values) {
      out.write(value);
    }
    return this;
  }

  FileBytes zeros(int count) {
    out.writeBytes(new byte[count]);
    return this;
  }

  FileBytes align(int alignment) {
    return zeros(Math.floorMod(-out.size(), alignment));
  }

  FileBytes u16(int value) {
    return bytes(value, value >> 8);
  }

  FileBytes u32(int value) {
    return u16(value).u16(value >> 16);
  }

  FileBytes u64(long value) {
    return u32((int) value).u32((int) (value >> 32));
  }

  FileBytes f32(float... values) {
    for (float value : values) {
      u32(Float.floatToRawIntBits(value));
    }
    return this;
  }

  FileBytes text(String text) {
    out.writeBytes(text.getBytes(UTF_8));
    return this;
  }

  FileBytes string(String text) {
    return u64(text.getBytes(UTF_8).length).text(text);
  }

  byte[] toArray() {
    return out.toByteArray();
  }

  Path writeTo(Path file) throws IOException {
    return Files.write(file, toArray());
  }
}
