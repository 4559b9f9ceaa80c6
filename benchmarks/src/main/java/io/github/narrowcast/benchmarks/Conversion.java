package io.github.narrowcast.benchmarks;

import static io.github.narrowcast.benchmarks.Ours.CASTS;

import io.github.narrowcast.DType;
import io.github.narrowcast.benchmarks.Buffer.Placement;
import io.github.narrowcast.toolkit.Casts;
import java.util.List;
import java.util.function.LongToDoubleFunction;

/** One of our casts. With a length it makes a {@link Case}. */
record Conversion(DType from, DType to, Placement placement, Kernel kernel) {
  static final List<Conversion> ALL =
      List.of(
          onArrays(
              DType.F32, DType.BF16, (from, to, n) -> Casts.toBf16(from.floats(), to.shorts(), n)),
          onArrays(
              DType.BF16,
              DType.F32,
              (from, to, n) -> Casts.fromBf16(from.shorts(), to.floats(), n)),
          onArrays(
              DType.F32, DType.F16, (from, to, n) -> Casts.toF16(from.floats(), to.shorts(), n)),
          onArrays(
              DType.F16, DType.F32, (from, to, n) -> Casts.fromF16(from.shorts(), to.floats(), n)),
          onArrays(
              DType.F32,
              DType.F8E4M3,
              (from, to, n) -> Casts.toF8E4M3(from.floats(), to.bytes(), n)),
          onArrays(
              DType.F8E4M3,
              DType.F32,
              (from, to, n) -> Casts.fromF8E4M3(from.bytes(), to.floats(), n)),
          onArrays(
              DType.F32,
              DType.F8E5M2,
              (from, to, n) -> Casts.toF8E5M2(from.floats(), to.bytes(), n)),
          onArrays(
              DType.F8E5M2,
              DType.F32,
              (from, to, n) -> Casts.fromF8E5M2(from.bytes(), to.floats(), n)),
          onArrays(
              DType.F32,
              DType.F4E2M1,
              (from, to, n) -> Casts.toF4E2M1(from.floats(), to.bytes(), n)),
          onArrays(
              DType.F4E2M1,
              DType.F32,
              (from, to, n) -> Casts.fromF4E2M1(from.bytes(), to.floats(), n)),
          onSegments(
              DType.F16,
              DType.BF16,
              (from, to, n) -> CASTS.f16ToBf16(from.segment(), to.segment(), n)),
          onArrays(
              DType.BF16,
              DType.F8E4M3,
              (from, to, n) -> CASTS.bf16ToF8e4m3(from.shorts(), to.bytes(), n)),
          onArrays(
              DType.I8, DType.F32, (from, to, n) -> CASTS.i8ToF32(from.bytes(), to.floats(), n)),
          onArrays(
              DType.F32, DType.I8, (from, to, n) -> CASTS.f32ToI8(from.floats(), to.bytes(), n)),
          onArrays(DType.I32, DType.I8, (from, to, n) -> CASTS.i32ToI8(from.ints(), to.bytes(), n)),
          onSegments(
              DType.I4, DType.I8, (from, to, n) -> CASTS.i4ToI8(from.segment(), to.segment(), n)),
          onSegments(
              DType.F32,
              DType.BF16,
              (from, to, n) -> Casts.toBf16(from.segment(), to.segment(), n)),
          onSegments(
              DType.BF16,
              DType.F32,
              (from, to, n) -> Casts.fromBf16(from.segment(), to.segment(), n)));

  /** A cast of {@code n} elements. */
  interface Kernel {
    void run(Buffer from, Buffer to, int n);
  }

  private static Conversion onArrays(DType from, DType to, Kernel kernel) {
    return new Conversion(from, to, Placement.HEAP, kernel);
  }

  private static Conversion onSegments(DType from, DType to, Kernel kernel) {
    return new Conversion(from, to, Placement.NATIVE, kernel);
  }

  static Conversion between(DType from, DType to) {
    return ALL.stream()
        .filter(cast -> cast.from == from && cast.to == to)
        .findFirst()
        .orElseThrow();
  }

  Case at(Size size) {
    int n = size.length();
    // ONNX's casts to integers truncate and wrap, and its Java API has no 4-bit tensors.
    boolean hasPeer = !to.isInteger() && from.bits() > 4 && to.bits() > 4;
    return Case.elementwise(
        Case.path("cast", from + "-" + to, placement == Placement.HEAP ? "" : "segments", size),
        from.byteSize(n) + to.byteSize(n),
        Contender.ours(n, resources -> ours(size, resources)),
        hasPeer
            ? List.of(OnnxOperator.peer("Cast", n, resources -> onnx(size, resources)))
            : List.of());
  }

  private Call ours(Size size, Resources resources) {
    int n = size.length();
    Matrix values = size.draw(Encoding.of(from));
    Buffer source = Encoding.of(from).store(values, placement, resources);
    Buffer target = resources.allocate(to, n, placement);
    return new Call(() -> kernel.run(source, target, n), check(values, target::get));
  }

  private Call onnx(Size size, Resources resources) {
    Matrix values = size.draw(Encoding.of(from));
    OnnxOperator cast =
        new OnnxOperator("Cast", resources)
            .attribute("to", OnnxOperator.type(to))
            .input(Encoding.of(from), values, size.shape());
    LongToDoubleFunction target = cast.output(to, size.shape());
    return new Call(cast.load(), check(values, target));
  }

  private Check check(Matrix values, LongToDoubleFunction actual) {
    return new Check(
        values.length(), i -> Encoding.value(to, Encoding.code(to, values.at(i))), actual, 0);
  }
}
