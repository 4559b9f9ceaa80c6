package io.github.narrowcast.toolkit;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.CharConversionException;
import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/**
 * Walks the JSON in a file as a stream, so that only what a reader keeps takes memory. Each method
 * consumes the value that the parser stands on, and names it by {@code what} if it is of the wrong
 * kind.
 */
final class JsonHeader {
  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(FileLimit.NESTING.max())
                  .maxNameLength(FileLimit.HEADER_BYTES.max())
                  .maxStringLength(FileLimit.HEADER_BYTES.max())
                  .build())
          .build();

  private final MappedFile file;
  private final JsonParser parser;

  /** Takes the value of one member of an object. */
  interface Member {
    void read(String key, JsonHeader value) throws IOException;
  }

  private JsonHeader(MappedFile file, JsonParser parser) {
    this.file = file;
    this.parser = parser;
  }

  /** Reads a stretch of the file that holds exactly one object. */
  static void read(MappedFile file, long offset, long length, Member member) throws IOException {
    file.limit(FileLimit.HEADER_BYTES, length);
    byte[] text = file.slice(offset, length, "the header").toArray(ValueLayout.JAVA_BYTE);
    try (JsonParser parser = FACTORY.createParser(text)) {
      parser.nextToken();
      new JsonHeader(file, parser).object("the JSON", member);
      if (parser.nextToken() != null) {
        throw file.error("has more text after its JSON object");
      }
    } catch (JsonEOFException e) {
      throw file.error("has JSON that is cut short");
    } catch (JsonProcessingException e) {
      throw file.error("has bad JSON: " + e.getOriginalMessage());
    } catch (CharConversionException e) {
      throw file.error("has JSON that is not text: " + e.getMessage());
    }
  }

  /** Reads an object, each of whose keys counts against a limit. */
  void object(String what, Member member) throws IOException {
    expect(JsonToken.START_OBJECT, what, "an object");
    for (long keys = 1; parser.nextToken() == JsonToken.FIELD_NAME; keys++) {
      file.limit(FileLimit.JSON_KEYS, keys);
      String key = parser.currentName();
      parser.nextToken();
      member.read(key, this);
    }
  }

  String string(String what) throws IOException {
    expect(JsonToken.VALUE_STRING, what, "a string");
    return text();
  }

  /** Reads a short array of sizes or offsets. */
  long[] naturals(String what, int maxCount) throws IOException {
    expect(JsonToken.START_ARRAY, what, "an array");
    long[] values = new long[maxCount];
    int count = 0;
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (count == maxCount) {
        throw file.error(what + " exceeds the limit of " + maxCount + " numbers");
      }
      if (!parser.hasToken(JsonToken.VALUE_NUMBER_INT)
          || parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
          || parser.getLongValue() < 0) {
        throw file.error(what + " holds " + text() + ", not an integer from 0 to 2^63 - 1");
      }
      values[count++] = parser.getLongValue();
    }
    return Arrays.copyOf(values, count);
  }

  boolean isNull() {
    return parser.hasToken(JsonToken.VALUE_NULL);
  }

  boolean isScalar() {
    return parser.currentToken().isScalarValue();
  }

  /** A string, number or boolean as it is written. */
  String text() throws IOException {
    return parser.getText();
  }

  void skip() throws IOException {
    if (parser.hasToken(JsonToken.START_OBJECT)) {
      object("a value", (_, value) -> value.skip());
    } else if (parser.hasToken(JsonToken.START_ARRAY)) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        skip();
      }
    }
  }

  private void expect(JsonToken token, String what, String kind) throws ModelFileException {
    if (!parser.hasToken(token)) {
      throw file.error(what + " is not " + kind);
    }
  }
}
