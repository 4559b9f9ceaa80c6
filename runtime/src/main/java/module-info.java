/** Dtypes, scalars, tensors, and the schedules that generated kernels run on. */
@SuppressWarnings("module") // The x86 module is built after this one.
module io.github.narrowcast {
  requires transitive jdk.incubator.vector;
  requires jdk.management;
  requires static org.jspecify;

  exports io.github.narrowcast;
  exports io.github.narrowcast.scalar;
  exports io.github.narrowcast.spi;
  exports io.github.narrowcast.tile to
      io.github.narrowcast.x86;

  uses io.github.narrowcast.tile.Accelerator;
}
