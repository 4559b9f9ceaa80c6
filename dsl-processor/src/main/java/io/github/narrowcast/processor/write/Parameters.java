package io.github.narrowcast.processor.write;

import com.palantir.javapoet.NameAllocator;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;

/** The names in one generated method: the user's parameters, renamed only if they hide a type. */
final class Parameters {
  private final NameAllocator names = new NameAllocator();

  Parameters(ExecutableElement method, Set<String> types) {
    types.forEach(names::newName);
    method
        .getParameters()
        .forEach(parameter -> {
          String name = parameter.getSimpleName().toString();
          names.newName(name, name);
        });
  }

  /** What the generated method calls a parameter. */
  String of(String parameter) {
    return names.get(parameter);
  }

  /** A fresh name for a local. */
  String local(String wanted) {
    return names.newName(wanted);
  }
}
