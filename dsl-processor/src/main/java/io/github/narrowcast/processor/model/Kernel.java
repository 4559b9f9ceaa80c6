package io.github.narrowcast.processor.model;

/** One abstract method of a kernel interface, with every rule met. */
public sealed interface Kernel permits Product, Conversion, Packing {
  /** The name of the method; overloads share one. */
  String name();

  Extents extents();
}
