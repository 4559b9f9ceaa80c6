package io.github.narrowcast.conformance.oracle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.narrowcast.DType;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.conformance.reference.Numbers;
import io.github.narrowcast.conformance.spec.Carrier;
import java.lang.foreign.MemorySegment;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/**
 * Whole ranges of f32 patterns through the cast kernels. A segment is the patterns that share a
 * sign and an exponent. With {@code digests.all} set to a regular expression, the encodings whose
 * names match it, such as "BF16 saturating", go through all 512 segments.
 */
@Tag("portable")
class DigestTest {
  private static final String ALL = System.getProperty("digests.all");
  private static final int CHUNK = 1 << 13;

  @TestFactory
  Stream<DynamicTest> codesHaveTheOraclesDigests() {
    return Vectors.json("casts/digests.json")
        .get("digests")
        .valueStream()
        .map(digests -> {
          Encoding encoding =
              new Encoding(Vectors.dtype(digests.get("format")), digests.get("mode").asText());
          return dynamicTest(encoding.toString(), () -> check(encoding, digests));
        });
  }

  private static void check(Encoding encoding, JsonNode digests) throws NoSuchAlgorithmException {
    Encoder encoder = new Encoder(encoding);
    MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
    if (ALL != null && encoding.toString().matches(ALL)) {
      for (int segment = 0; segment < 512; segment++) {
        checkSegment(encoder, segment, digests, sha256);
      }
      assertEquals(digests.get("sha256").asText(), HexFormat.of().formatHex(sha256.digest()));
    } else {
      // The binade that overflows, and the negative one of the largest subnormals.
      DType type = encoding.type();
      checkSegment(encoder, 127 + Math.getExponent(Numbers.max(type)), digests, sha256);
      checkSegment(encoder, 256 + Math.max(0, 127 - type.exponentBias()), digests, sha256);
    }
  }

  private static void checkSegment(
      Encoder encoder, int segment, JsonNode digests, MessageDigest all) {
    // Of the patterns with every exponent bit set, only the infinity is not NaN.
    int length = segment % 256 == 255 ? 1 : 1 << 23;
    CRC32 crc = new CRC32();
    for (int start = 0; start < length; start += CHUNK) {
      byte[] codes = encoder.encode((segment << 23) + start, length == 1 ? 0 : 1);
      int bytes = codes.length / CHUNK * Math.min(length, CHUNK);
      crc.update(codes, 0, bytes);
      all.update(codes, 0, bytes);
    }
    String expected = digests.get("segment_crc32").get(segment).asText();
    assertEquals(expected, HexFormat.of().toHexDigits((int) crc.getValue()), "segment " + segment);
  }

  /**
   * Encodes a chunk of patterns into the oracle's layout: little-endian, no less than a byte each.
   */
  private static final class Encoder {
    private final Encoding encoding;
    private final float[] x = new float[CHUNK];
    private final Object y;
    private final byte[] codes;
    private final Supplier<Object> kernel;

    Encoder(Encoding encoding) {
      this.encoding = encoding;
      y = Bits.toArray(encoding.type(), Bits.allocate(encoding.type(), CHUNK));
      codes = new byte[(int) encoding.codeType().byteSize(CHUNK)];
      kernel =
          encoding.hasKernel()
              ? Encoding.KERNELS
                  .kernel(encoding.encoder(Carrier.ARRAY))
                  .bind(Map.of("x", x, "y", y, "n", CHUNK), null)
              : null;
    }

    byte[] encode(int first, int step) {
      for (int i = 0; i < CHUNK; i++) {
        x[i] = Float.intBitsToFloat(first + i * step);
      }
      if (kernel == null) {
        for (int i = 0; i < CHUNK; i++) {
          codes[i] = (byte) encoding.scalarEncode(x[i]);
        }
        return codes;
      }
      var _ = kernel.get();
      if (encoding.type() == DType.F4E2M1 && y instanceof byte[] pairs) {
        for (int i = 0; i < CHUNK; i++) {
          codes[i] = (byte) ((pairs[i >> 1] >> (4 * (i & 1))) & 0xF);
        }
      } else {
        MemorySegment.ofArray(codes).copyFrom(Bits.of(y));
      }
      return codes;
    }
  }
}
