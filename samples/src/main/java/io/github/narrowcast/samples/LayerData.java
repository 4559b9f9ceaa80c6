package io.github.narrowcast.samples;

import io.github.narrowcast.Tensor;
import io.github.narrowcast.scalar.Float32;
import io.github.narrowcast.toolkit.ModelFile;
import io.github.narrowcast.toolkit.TensorInfo;
import java.util.Optional;

/**
 * What {@link Layer} multiplies. A file gives {@code x} [m, k], {@code weight} [n, k] and their
 * {@code product} [m, n]. Without a product, f32 is the reference; without {@code x}, it is random;
 * and without {@code weight}, the first weight matrix of the file stands in.
 */
record LayerData(
    String origin, Tensor<Float32> x, Tensor<Float32> weight, Optional<Tensor<Float32>> product) {
  private static final long MAX_ELEMENTS = 1 << 26;
  private static final long RANDOM_ROWS = 128;
  private static final String USABLE = "float matrix of 1 to " + MAX_ELEMENTS + " elements";

  LayerData {
    if (x.size(1) != weight.size(1)) {
      throw new IllegalArgumentException(
          "x is %s, so the weight must be n x %s, not %s"
              .formatted(size(x), x.size(1), size(weight)));
    }
    String wanted = x.size(0) + " x " + weight.size(0);
    if (x.size(0) * weight.size(0) > MAX_ELEMENTS) {
      throw new IllegalArgumentException(
          "the product would be %s, past this sample's limit of %s elements"
              .formatted(wanted, MAX_ELEMENTS));
    }
    if (product.isPresent() && !size(product.get()).equals(wanted)) {
      throw new IllegalArgumentException(
          "product must be %s, not %s".formatted(wanted, size(product.get())));
    }
  }

  static LayerData madeUp() {
    return new LayerData(
        "Random data",
        Floats.gaussianMatrix(1, 1, RANDOM_ROWS, 1024),
        Floats.gaussianMatrix(2, 0.05, 1024, 1024),
        Optional.empty());
  }

  static LayerData from(ModelFile file) {
    String name = file.names().contains("weight") ? "weight" : firstMatrix(file);
    Tensor<Float32> weight = matrix(file, name);
    if (!file.names().contains("x")) {
      long rows = Math.min(RANDOM_ROWS, MAX_ELEMENTS / Math.max(weight.size(0), weight.size(1)));
      Tensor<Float32> x = Floats.gaussianMatrix(1, 1, rows, weight.size(1));
      return new LayerData("Random x times '" + name + "'", x, weight, Optional.empty());
    }
    Optional<Tensor<Float32>> product =
        file.names().contains("product") ? Optional.of(matrix(file, "product")) : Optional.empty();
    return new LayerData("'x' times '" + name + "'", matrix(file, "x"), weight, product);
  }

  private static String firstMatrix(ModelFile file) {
    return file.names().stream()
        .filter(name -> !name.equals("x") && !name.equals("product") && isUsable(file.info(name)))
        .findFirst()
        .orElseThrow(() ->
            new IllegalArgumentException("has no tensor named 'weight', nor another " + USABLE));
  }

  private static Tensor<Float32> matrix(ModelFile file, String name) {
    if (!isUsable(file.info(name))) {
      throw new IllegalArgumentException(
          "'%s' is %s, not a %s".formatted(name, file.info(name), USABLE));
    }
    return Floats.decode(file.tensor(name));
  }

  private static boolean isUsable(TensorInfo info) {
    long[] shape = info.shape();
    return Floats.canDecode(info)
        && shape.length == 2
        && info.byteSize() > 0
        && shape[0] * shape[1] <= MAX_ELEMENTS;
  }

  private static String size(Tensor<?> matrix) {
    return matrix.size(0) + " x " + matrix.size(1);
  }

  @Override
  public String toString() {
    return "%s: m = %s, n = %s, k = %s. Errors are relative to %s."
        .formatted(
            origin,
            x.size(0),
            weight.size(0),
            x.size(1),
            product.isPresent() ? "'product'" : "the f32 result");
  }
}
