package io.github.narrowcast.processor.write;

import static io.github.narrowcast.processor.write.Code.format;
import static io.github.narrowcast.processor.write.Code.hex;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import org.jspecify.annotations.Nullable;

/** The codec of every integer dtype. */
final class IntegerCodec extends Codec {
  IntegerCodec(DType dtype) {
    super(dtype);
  }

  @Override
  String widen(Code code, String codes, String name) {
    return code.let("IntVector", name, "%s", field(codes, 32, 0));
  }

  /** The element that starts at bit {@code low} of lanes of 16 or 32 bits. */
  String field(String lanes, int laneBits, int low) {
    int above = laneBits - low - dtype.bits();
    if (dtype.isSigned()) {
      return format("%s.lanewise(ASHR, %d)", shifted(lanes, above), laneBits - dtype.bits());
    }
    String mask = (laneBits == 16 ? "(short) " : "") + hex((int) dtype.max());
    return shifted(lanes, -low) + (above == 0 ? "" : ".and(" + mask + ")");
  }

  /** Likewise for 16-bit lanes, but a signed element below the top one is raised to be unsigned. */
  String lifted(String lanes, int low) {
    if (low + dtype.bits() == 16) {
      return field(lanes, 16, low);
    }
    int both = 0x10001;
    return format(
        "%s.lanewise(XOR, %s).and(%s).reinterpretAsShorts()",
        shifted(lanes + ".reinterpretAsInts()", -low),
        hex((1 << (dtype.bits() - 1)) * both),
        hex(((1 << dtype.bits()) - 1) * both));
  }

  @Override
  String narrow(Code code, String values, @Nullable Overflow overflow) {
    return saturates(overflow)
        ? code.let(
            "IntVector",
            "codes",
            "%s.max(%d).min(%d)",
            values,
            (int) dtype.min(),
            (int) dtype.max())
        : values;
  }

  private boolean saturates(@Nullable Overflow overflow) {
    return overflow == Overflow.SATURATE && dtype.bits() < 32;
  }

  @Override
  String widenOne(String element) {
    return switch (dtype) {
      case I4 -> format("((%s ^ 8) - 8)", element);
      case U8 -> format("(%s & 0xFF)", element);
      default -> element;
    };
  }

  @Override
  String narrowOne(String value, @Nullable Overflow overflow) {
    String kept =
        saturates(overflow)
            ? format("Math.clamp(%s, %d, %d)", value, (int) dtype.min(), (int) dtype.max())
            : value;
    return dtype.bits() == 8 || dtype.bits() == 16
        ? format("(%s) %s", dtype.carrier(), kept)
        : kept;
  }
}
