package io.github.narrowcast.benchmarks;

import io.github.narrowcast.DType;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** The cases that look for slow corners: every feature, over many shapes. */
final class Sweep {
  private static final List<Integer> FEW_ROWS = List.of(1, 2, 3, 5, 8, 16, 32, 128);

  private static final List<Shape> AWKWARD =
      List.of(
          new Shape(128, 128, 128),
          new Shape(129, 255, 513), // One off a power of two.
          new Shape(257, 509, 1021), // Primes.
          new Shape(131, 1031, 416), // Primes, with rows of whole blocks.
          new Shape(256, 512, 4096), // Rows that all map to the same cache sets.
          new Shape(512, 1024, 4),
          new Shape(512, 1024, 32),
          new Shape(1024, 5, 1024),
          new Shape(1, 1021, 4099),
          new Shape(1, 16384, 32),
          new Shape(7, 9, 64));

  /** For each transposition: primes, a head of attention, and too few rows to hide any copy. */
  private static final List<Shape> TURNED =
      List.of(new Shape(257, 509, 1021), new Shape(3, 48, 3000), new Shape(40, 900, 700));

  private static final List<Shape> TEN_TIMES =
      List.of(
          new Shape(5120, 1024, 1024), new Shape(512, 10240, 1024), new Shape(512, 1024, 10240));

  /** One pairing for each kind of innermost loop. */
  private static final List<Pairing> TYPICAL =
      List.of(Pairing.BF16, Pairing.U8_I8, Pairing.Q4_0_Q8);

  /** The pairings that the quick mode runs with narrower vectors too. */
  private static final List<Pairing> EVERY_WIDTH =
      List.of(
          Pairing.F32,
          Pairing.BF16,
          Pairing.F16,
          Pairing.F8E4M3,
          Pairing.I8,
          Pairing.U4,
          Pairing.Q4_0,
          Pairing.Q4_0_Q8);

  private final Catalog catalog;

  private Sweep(Catalog catalog) {
    this.catalog = catalog;
  }

  static void addTo(Catalog catalog, long seed) {
    Sweep sweep = new Sweep(catalog);
    sweep.pairings();
    sweep.shapes();
    sweep.drawn(new SplittableRandom(seed));
    sweep.features();
    sweep.elementwise();
  }

  /** Every kernel that takes any m, n and k. */
  static List<Product> products() {
    return Stream.of(
            Arrays.stream(Pairing.values()).map(Pairing::inPlace).toList(),
            Products.PACKED,
            Products.TRANSPOSED,
            Products.CARRIERS,
            Products.EPILOGUE,
            List.of(Products.SEQUENTIAL))
        .flatMap(List::stream)
        .toList();
  }

  private void pairings() {
    for (Shape shape : List.of(Shape.GEMM, Shape.GEMV)) {
      products().forEach(product -> add(product, shape, Mode.QUICK));
      EVERY_WIDTH.forEach(pairing -> catalog.addAtEveryWidth(pairing.inPlace().at(shape)));
    }
  }

  private void shapes() {
    for (Pairing pairing : Pairing.values()) {
      Mode mode = TYPICAL.contains(pairing) ? Mode.QUICK : Mode.FULL;
      FEW_ROWS.forEach(m -> add(pairing.inPlace(), new Shape(m, 1024, 1024), mode));
    }
    for (Pairing pairing : TYPICAL) {
      Product packed = Products.packed(pairing);
      for (int m : FEW_ROWS) {
        add(packed, new Shape(m, 1024, 1024), pairing == Pairing.BF16 ? Mode.FULL : Mode.QUICK);
        add(packed, new Shape(m, 4096, 4096), Mode.FULL);
        add(pairing.inPlace(), new Shape(m, 4096, 4096), Mode.FULL);
      }
      for (Shape shape : AWKWARD) {
        add(pairing.inPlace(), shape, Mode.QUICK);
        add(packed, shape, Mode.FULL);
      }
      // The quick mode stretches a different extent for each pairing.
      TEN_TIMES.forEach(shape -> add(pairing.inPlace(), shape, Mode.FULL));
      add(pairing.inPlace(), TEN_TIMES.get(TYPICAL.indexOf(pairing)), Mode.QUICK);
    }
    for (Shape shape : TURNED) {
      Products.TRANSPOSED.forEach(product -> add(product, shape, Mode.FULL));
    }
  }

  private void drawn(SplittableRandom random) {
    List<Product> products = products();
    for (int i = 0; i < 36; i++) {
      Product product = products.get(random.nextInt(products.size()));
      int m = i % 3 == 0 ? random.nextInt(1, 33) : random.nextInt(128, 640);
      int granule = product.granule();
      int k = Math.ceilDiv(random.nextInt(128, 2048), granule) * granule;
      add(product, new Shape(m, random.nextInt(128, 2048), k), i < 9 ? Mode.QUICK : Mode.FULL);
    }
  }

  private void features() {
    Products.FIXED_IN_PLACE.forEach(product -> add(product, Products.FIXED, Mode.QUICK));
    Searches.DOTS.forEach(product -> add(product, Products.DOT, Mode.QUICK));
    for (Product search : Searches.ROWS) {
      add(search, Searches.CACHED, Mode.QUICK);
      add(search, Searches.UNCACHED, search.pairing() == Pairing.I8 ? Mode.QUICK : Mode.FULL);
      add(search, new Shape(1, 2048, 96), Mode.FULL);
    }
    catalog.addAtEveryWidth(Searches.I8_ROWS.at(Searches.CACHED));
  }

  private void elementwise() {
    for (Size size : Size.values()) {
      Mode mode = size == Size.CACHED ? Mode.QUICK : Mode.FULL;
      Conversion.ALL.forEach(cast -> catalog.add(cast.at(size), mode));
      Quantizers.at(size).forEach(quantizer -> catalog.add(quantizer, mode));
    }
    for (DType narrow : List.of(DType.BF16, DType.F8E4M3)) {
      catalog.addAtEveryWidth(Conversion.between(DType.F32, narrow).at(Size.CACHED));
    }
  }

  private void add(Product product, Shape shape, Mode mode) {
    if (product.fits(shape)) {
      catalog.add(product.at(shape), mode);
    }
  }
}
