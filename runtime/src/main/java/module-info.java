/** Dtypes, scalars, tensors, and the schedules that generated kernels run on. */
module io.github.narrowcast {
  requires transitive jdk.incubator.vector;
  requires jdk.management;
  requires static org.jspecify;

  exports io.github.narrowcast;
  exports io.github.narrowcast.scalar;
  exports io.github.narrowcast.spi;
  exports io.github.narrowcast.tile;

  uses io.github.narrowcast.tile.Accelerator;
}
