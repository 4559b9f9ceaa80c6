package io.github.narrowcast.conformance.oracle;

import static io.github.narrowcast.DType.F32;

import io.github.narrowcast.DType;
import io.github.narrowcast.Overflow;
import io.github.narrowcast.Storage;
import io.github.narrowcast.conformance.spec.Batch;
import io.github.narrowcast.conformance.spec.Carrier;
import io.github.narrowcast.conformance.spec.Conversion;
import io.github.narrowcast.conformance.spec.Extents;
import io.github.narrowcast.conformance.spec.Input;
import io.github.narrowcast.conformance.spec.Output;
import io.github.narrowcast.conformance.spec.Slot;
import io.github.narrowcast.scalar.BFloat16;
import io.github.narrowcast.scalar.Float16;
import io.github.narrowcast.scalar.Float4E2M1;
import io.github.narrowcast.scalar.Float8E4M3;
import io.github.narrowcast.scalar.Float8E5M2;
import io.github.narrowcast.scalar.Float8E8M0;
import java.util.List;
import java.util.stream.Stream;

/** One of the oracle's ways to narrow an f32, with the scalar method and kernels that match it. */
record Encoding(DType type, String mode) {
  static final List<Carrier> CARRIERS = List.of(Carrier.ARRAY, Carrier.SEGMENT);

  static final List<Encoding> ALL =
      Vectors.json("index.json")
          .get("casts")
          .valueStream()
          .flatMap(cast ->
              cast.get("modes")
                  .propertyStream()
                  .map(mode -> new Encoding(Vectors.dtype(cast.get("format")), mode.getKey())))
          .toList();

  static final Batch KERNELS =
      new Batch(
          ALL.stream()
              .filter(Encoding::hasKernel)
              .flatMap(e -> CARRIERS.stream().flatMap(c -> Stream.of(e.encoder(c), e.decoder(c))))
              .toList());

  /** A conversion along one axis, n, with no side operands. */
  static Conversion conversion(Storage from, Storage to, Overflow overflow, Carrier carrier) {
    return new Conversion(
        new Input(new Slot("x", from, carrier, "n"), null, List.of()),
        new Output(new Slot("y", to, carrier, "n"), null, List.of(), overflow),
        new Extents("n"),
        false);
  }

  /** Rounding down is a scalar method only. */
  boolean hasKernel() {
    return !mode.equals("down");
  }

  Overflow overflow() {
    return switch (mode) {
      case "saturating" -> Overflow.SATURATE;
      case "nonsaturating" -> Overflow.NON_FINITE;
      default -> null;
    };
  }

  Conversion encoder(Carrier carrier) {
    return conversion(F32, type, overflow(), carrier);
  }

  Conversion decoder(Carrier carrier) {
    return conversion(type, F32, null, carrier);
  }

  int scalarEncode(float value) {
    return switch (type) {
      case BF16 -> BFloat16.fromFloat(value, overflow()) & 0xFFFF;
      case F16 -> Float16.fromFloat(value, overflow()) & 0xFFFF;
      case F8E4M3 -> Float8E4M3.fromFloat(value, overflow()) & 0xFF;
      case F8E5M2 -> Float8E5M2.fromFloat(value, overflow()) & 0xFF;
      case F4E2M1 -> Float4E2M1.fromFloat(value, overflow());
      default -> (hasKernel() ? Float8E8M0.fromFloat(value) : Float8E8M0.floor(value)) & 0xFF;
    };
  }

  float scalarDecode(int code) {
    return switch (type) {
      case BF16 -> BFloat16.toFloat((short) code);
      case F16 -> Float16.toFloat((short) code);
      case F8E4M3 -> Float8E4M3.toFloat((byte) code);
      case F8E5M2 -> Float8E5M2.toFloat((byte) code);
      case F4E2M1 -> Float4E2M1.toFloat((byte) code);
      default -> Float8E8M0.toFloat((byte) code);
    };
  }

  /** The type of the oracle's codes, which gives a 4-bit code a whole byte. */
  DType codeType() {
    return type.bits() == 4 ? DType.U8 : type;
  }

  @Override
  public String toString() {
    return type + " " + mode;
  }
}
