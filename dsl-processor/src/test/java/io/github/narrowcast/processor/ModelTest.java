package io.github.narrowcast.processor;

import static io.github.narrowcast.DType.BF16;
import static io.github.narrowcast.DType.E8M0;
import static io.github.narrowcast.DType.F16;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U4;
import static io.github.narrowcast.DType.U8;
import static io.github.narrowcast.processor.model.Carrier.ARRAY;
import static io.github.narrowcast.processor.model.Carrier.PACKED;
import static io.github.narrowcast.processor.model.Carrier.PRIMITIVE;
import static io.github.narrowcast.processor.model.Carrier.RETURN;
import static io.github.narrowcast.processor.model.Carrier.SEGMENT;
import static io.github.narrowcast.processor.model.Carrier.TENSOR;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.narrowcast.Format;
import io.github.narrowcast.Metric;
import io.github.narrowcast.Order;
import io.github.narrowcast.Overflow;
import io.github.narrowcast.Storage;
import io.github.narrowcast.processor.model.Buffer;
import io.github.narrowcast.processor.model.Carrier;
import io.github.narrowcast.processor.model.Conversion;
import io.github.narrowcast.processor.model.Extents;
import io.github.narrowcast.processor.model.Input;
import io.github.narrowcast.processor.model.Kernel;
import io.github.narrowcast.processor.model.Output;
import io.github.narrowcast.processor.model.Packing;
import io.github.narrowcast.processor.model.Product;
import io.github.narrowcast.processor.model.Side;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What accepted specs become. */
class ModelTest {
  @Test
  void aProductKeepsEveryAttribute() {
    Kernel kernel =
        Models.of(
                """
                @Contract(value = " m k , n k -> m n ", extents = "k = 64", order = SEQUENTIAL)
                void f(long n, @Scale(value = "w", divide = true) float global,
                    @In(value = U8, as = F32) MemorySegment x, @ZeroPoint("x") int zero,
                    @Offset("x") long at, @Stride(value = "x", axis = "m") int step,
                    @Rows("x") int[] rows,
                    @In(value = U4, as = F32) byte[] w,
                    @Scale(value = "w", axes = "n k", block = 32, dtype = F16) short[] scales,
                    @Offset("scales") int first,
                    @Out(value = BF16, overflow = SATURATE, accumulate = true, relu = true,
                        min = -1, max = 6) short[] y,
                    @Bias("y") Tensor<Float16> bias);
                """)
            .getFirst();
    Buffer x = new Buffer("x", U8, SEGMENT, "mk", "at", Map.of('m', "step"));
    List<Side> scales =
        List.of(
            new Side(new Buffer("scales", F16, ARRAY, "nk", "first", Map.of()), 32, false, false),
            new Side(buffer("global", F32, PRIMITIVE, ""), 1, true, false));
    Side bias = side("bias", F16, TENSOR, "n");
    assertEquals(
        new Product(
            "f",
            new Extents(Map.of('k', 64L), Map.of('n', "n")),
            null,
            new Input(x, F32, false, side("zero", U8, PRIMITIVE, ""), List.of(), "rows"),
            new Input(buffer("w", U4, ARRAY, "nk"), F32, false, null, scales, null),
            new Output(
                buffer("y", BF16, ARRAY, "mn"),
                Overflow.SATURATE,
                true,
                0,
                6,
                null,
                List.of(),
                bias),
            false,
            Order.SEQUENTIAL),
        kernel);
  }

  @Test
  void aReturnedResultIsNamedAfterItsMethod() {
    List<Kernel> kernels =
        Models.of(
            """
            @Contract(value = "k,k", wrapSum = true) @Out(value = I8, overflow = WRAP)
            int dot(@In(I8) byte[] a, @In(I8) byte[] b, @Bias("dot") int[] bias, int k);
            @Distance(value = "k,k", metric = COSINE, extents = "k=131071") @Out(F32)
            float angle(@In(I8) byte[] a, @In(I8) byte[] b);
            """);
    Output output = ((Product) kernels.getFirst()).output();
    assertEquals(buffer("dot", I8, RETURN, ""), output.buffer());
    assertEquals(side("bias", I32, ARRAY, ""), output.bias());
    assertEquals(Metric.COSINE, ((Product) kernels.getLast()).metric());
  }

  @Test
  void aPackedInputTakesStorageStagingAndSidesFromItsPackMethod() {
    List<Kernel> kernels =
        Models.of(
            """
            interface Up {}
            @Contract("k,k") @Out(F32) float up(@In(F32) float[] x, @In(F32) float[] w, int k);
            @Contract(value = "mk,nk->mn", extents = "m=2,k=64")
            void up(@In(BF16) short[] x, @In(as = BF16) Packed<Up> w, @Scale("w") float global,
                @Out(F32) float[] y);
            @Pack("up")
            Packed<Up> pack(@In(I8) byte[] raw, @Offset("s") int at, int n,
                @Scale(value = "raw", axes = "n") float[] s);
            """);
    Product kernel = (Product) kernels.get(1);
    List<Side> scales = List.of(side("s", F32, PACKED, "n"), side("global", F32, PRIMITIVE, ""));
    assertEquals(
        new Input(buffer("w", I8, PACKED, "nk"), BF16, false, null, scales, null), kernel.b());
    Side scale = new Side(new Buffer("s", F32, ARRAY, "n", "at", Map.of()), 1, false, false);
    assertEquals(
        new Packing(
            "pack",
            new Extents(Map.of('k', 64L), Map.of('n', "n")),
            new Input(buffer("raw", I8, ARRAY, "nk"), BF16, false, null, List.of(scale), null),
            kernel),
        kernels.get(2));
  }

  @Test
  void thePartnerOfAQuantizedInputIsNotStaged() {
    List<Kernel> kernels =
        Models.of(
            """
            @Contract("k,k") @Out(F32)
            float f(@In(quantize = Q8_0) Tensor<BFloat16> x, @In(as = F32) Tensor<Q6_K> w);
            @Contract("k,k") @Out(F32)
            float g(@In(F4E2M1) byte[] w, @In(quantize = Q8_0) Tensor<Float32> x,
                @Scale(value = "w", axes = "k", block = 32, dtype = E8M0) byte[] s);
            """);
    Product f = (Product) kernels.getFirst();
    assertEquals(
        new Input(buffer("x", BF16, TENSOR, "k"), null, true, null, List.of(), null), f.a());
    assertEquals(
        new Input(buffer("w", Format.Q6_K, TENSOR, "k"), null, false, null, List.of(), null),
        f.b());
    assertEquals(
        List.of(new Side(buffer("s", E8M0, ARRAY, "k"), 32, false, false)),
        ((Product) kernels.getLast()).a().scales());
  }

  @Test
  void aConversionTakesItsAxesFromSubscriptsOrCarriers() {
    List<Kernel> kernels =
        Models.of(
            """
            @Cast void counted(@In(F32) float[] x, @Out(F16) short[] y, long n);
            @Cast void shaped(@In(F32) float[] x, @Out Tensor<Float16> y);
            @Dequantize(" ") void blank(@In Tensor<Q4_0> x, @Out(F32) float[] y);
            @Quantize("r c") void named(@In Tensor<Float32> x, @Out(I8) byte[] y,
                @Scale(value = "y", axes = "r", computed = true) float[] s);
            """);
    assertEquals(
        List.of("n n", "* *", "* *", "rc rc"),
        kernels.stream()
            .map(Conversion.class::cast)
            .map(c -> c.input().buffer().axes() + " " + c.output().buffer().axes())
            .toList());
    assertEquals(
        List.of(new Side(buffer("s", F32, ARRAY, "r"), 1, false, true)),
        ((Conversion) kernels.getLast()).output().scales());
  }

  private static Buffer buffer(String name, Storage storage, Carrier carrier, String axes) {
    return new Buffer(name, storage, carrier, axes, null, Map.of());
  }

  private static Side side(String name, Storage storage, Carrier carrier, String axes) {
    return new Side(buffer(name, storage, carrier, axes), 1, false, false);
  }
}
