package io.github.narrowcast.processor.spec;

import io.github.narrowcast.Storage;
import org.jspecify.annotations.Nullable;

/** The type of a parameter or return value. Each prints as it would be written. */
public sealed interface JavaType {
  /** A primitive type, or void. */
  record Primitive(Class<?> type) implements JavaType {
    @Override
    public String toString() {
      return type.getName();
    }
  }

  /** An array of a primitive type. */
  record Array(Class<?> component) implements JavaType {
    @Override
    public String toString() {
      return component.getName() + "[]";
    }
  }

  /** A memory segment. */
  record Segment() implements JavaType {
    @Override
    public String toString() {
      return "MemorySegment";
    }
  }

  /** A tensor; the element is null unless the type argument names a dtype or format. */
  record Tensor(@Nullable Storage element) implements JavaType {
    @Override
    public String toString() {
      return element == null ? "Tensor" : "Tensor<" + element.typeName() + ">";
    }
  }

  /** A packed operand; the marker is a qualified name, or null unless that is a plain class. */
  record Packed(@Nullable String marker) implements JavaType {
    @Override
    public String toString() {
      return marker == null
          ? "Packed"
          : "Packed<" + marker.substring(marker.lastIndexOf('.') + 1) + ">";
    }
  }

  /** A type that kernels have no use for. */
  record Other(String text) implements JavaType {
    @Override
    public String toString() {
      return text;
    }
  }

  default boolean is(Class<?> primitive) {
    return equals(new Primitive(primitive));
  }

  /** Whether it can hold an extent, an offset or a stride. */
  default boolean isIndex() {
    return is(int.class) || is(long.class);
  }

  /** Whether it is an array or a segment: memory with no shape of its own. */
  default boolean isRaw() {
    return this instanceof Array || this instanceof Segment;
  }
}
