/** Model files, ready-made casts and quantizers, and mixed-precision training. */
module io.github.narrowcast.toolkit {
  requires transitive io.github.narrowcast;
  requires com.fasterxml.jackson.core;
  requires static io.github.narrowcast.dsl;
  requires static org.jspecify;

  exports io.github.narrowcast.toolkit;
}
