package io.github.narrowcast.benchmarks;

import io.github.narrowcast.Threads;

/** The generated kernels. Only a JVM that prepares one of our contenders loads them. */
final class Ours {
  static final DTypeKernels DTYPES = new DTypeKernelsImpl();
  static final DTypeKernels TWO_THREAD_DTYPES = new DTypeKernelsImpl(Threads.of(2));
  static final BlockKernels BLOCKS = new BlockKernelsImpl();
  static final PackedKernels PACKS = new PackedKernelsImpl();
  static final LayoutKernels LAYOUTS = new LayoutKernelsImpl();
  static final EpilogueKernels EPILOGUES = new EpilogueKernelsImpl();
  static final SearchKernels SEARCH = new SearchKernelsImpl();
  static final CastKernels CASTS = new CastKernelsImpl();
  static final QuantizerKernels QUANTIZERS = new QuantizerKernelsImpl();

  private Ours() {}
}
