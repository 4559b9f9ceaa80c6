package io.github.narrowcast.processor.write;

import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import io.github.narrowcast.Storage;
import io.github.narrowcast.processor.plan.LoopPlan.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import javax.lang.model.element.Modifier;

/**
 * The nested class that holds one loop. Its vector methods go into a class of their own, which a
 * JVM without the Vector API never links.
 *
 * <p>Vector operations use up the JIT's budget for inlining, so an ordinary call that follows them
 * in a method stays a call, and spills every vector register. Loops make such calls first, or not
 * at all.
 */
abstract class LoopClass {
  private final Vocabulary vocabulary;
  private final List<MethodSpec> methods = new ArrayList<>();
  private final List<MethodSpec> vectorMethods = new ArrayList<>();

  private String vectors = "";

  LoopClass(Vocabulary vocabulary) {
    this.vocabulary = vocabulary;
  }

  /** A name that says what the loop does; the caller makes it unique. */
  abstract String name();

  /** One sentence for the class's Javadoc. */
  abstract String summary();

  /** The interface of the runtime's that the class implements, or an empty string. */
  abstract String contract();

  /** Adds the methods. */
  abstract void write();

  final TypeSpec build(String uniqueName) {
    vectors = uniqueName + "Vectors";
    write();
    TypeSpec.Builder type = nested(uniqueName).addJavadoc("$L\n", summary()).addMethods(methods);
    if (!contract().isEmpty()) {
      type.addSuperinterface(Vocabulary.name(contract()));
    }
    if (!vectorMethods.isEmpty()) {
      type.addType(nested(vectors).addMethods(vectorMethods).build());
    }
    return type.build();
  }

  static TypeSpec.Builder nested(String name) {
    return TypeSpec.classBuilder(name)
        .addModifiers(Modifier.PRIVATE, Modifier.STATIC, Modifier.FINAL);
  }

  static String title(Storage storage) {
    return storage.name().charAt(0)
        + storage.name().substring(1).toLowerCase(Locale.ROOT).replace("_", "");
  }

  final Code code() {
    return new Code(vocabulary, vectors);
  }

  final void add(MethodSpec method) {
    methods.add(method);
  }

  final void addVector(MethodSpec method) {
    vectorMethods.add(method);
  }

  final void answer(String type, String method, Object value) {
    add(code().line("return %s", value).override(type, method, List.of()));
  }

  final void takesSegments(boolean takes) {
    if (takes) {
      answer("boolean", "takesSegments", true);
    }
  }

  /**
   * Branches on the kind of memory in an {@code Object}, and gives the body each place, with the
   * expression that has its type.
   */
  static void dispatch(
      Code code,
      String object,
      Place place,
      List<Memory> memories,
      BiConsumer<Place, String> body) {
    for (Memory memory : memories) {
      Place typed = new Place(place.name(), place.start(), place.dtype(), memory);
      boolean tests = memories.size() > 1 && memory == memories.getFirst();
      if (tests) {
        code.open("if (%s instanceof %s %sArray)", object, typed.type(), place.name());
      }
      body.accept(typed, tests ? place.name() + "Array" : "(" + typed.type() + ") " + object);
      if (tests) {
        code.otherwise();
      }
    }
    if (memories.size() > 1) {
      code.close();
    }
  }
}
