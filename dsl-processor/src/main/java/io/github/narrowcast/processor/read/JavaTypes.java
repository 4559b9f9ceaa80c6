package io.github.narrowcast.processor.read;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Storage;
import io.github.narrowcast.processor.spec.JavaType;
import java.util.Locale;
import java.util.stream.Stream;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Recognizes the types that carry operands. */
final class JavaTypes {
  private JavaTypes() {}

  static JavaType of(TypeMirror type) {
    TypeKind kind = type.getKind();
    if (kind.isPrimitive() || kind == TypeKind.VOID) {
      return new JavaType.Primitive(Class.forPrimitiveName(kind.name().toLowerCase(Locale.ROOT)));
    }
    if (kind == TypeKind.ARRAY) {
      JavaType component = of(((ArrayType) type).getComponentType());
      return component instanceof JavaType.Primitive(Class<?> primitive)
          ? new JavaType.Array(primitive)
          : new JavaType.Other(component + "[]");
    }
    if (kind != TypeKind.DECLARED) {
      return new JavaType.Other(type.toString());
    }
    DeclaredType declared = (DeclaredType) type;
    String name = element(declared).getQualifiedName().toString();
    return switch (name) {
      case "java.lang.foreign.MemorySegment" -> new JavaType.Segment();
      case "io.github.narrowcast.Tensor" -> new JavaType.Tensor(storage(argument(declared)));
      case "io.github.narrowcast.Packed" -> new JavaType.Packed(argument(declared));
      default -> new JavaType.Other(name);
    };
  }

  static TypeElement element(DeclaredType type) {
    return (TypeElement) type.asElement();
  }

  /** The qualified name of the type argument, if that is a class without type parameters. */
  private static @Nullable String argument(DeclaredType type) {
    if (type.getTypeArguments().size() != 1
        || type.getTypeArguments().getFirst().getKind() != TypeKind.DECLARED) {
      return null;
    }
    TypeElement argument = element((DeclaredType) type.getTypeArguments().getFirst());
    return argument.getTypeParameters().isEmpty() ? argument.getQualifiedName().toString() : null;
  }

  private static @Nullable Storage storage(@Nullable String className) {
    return Stream.<Storage>concat(Stream.of(DType.values()), Stream.of(Format.values()))
        .filter(storage -> ("io.github.narrowcast.scalar." + storage.typeName()).equals(className))
        .findFirst()
        .orElse(null);
  }
}
