/** The annotations that declare kernels. They are needed only to compile. */
module io.github.narrowcast.dsl {
  requires transitive io.github.narrowcast;

  exports io.github.narrowcast.dsl;
}
