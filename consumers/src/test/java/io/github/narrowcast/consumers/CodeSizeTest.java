package io.github.narrowcast.consumers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The classes of one large interface stay far from the limits of the JVM and of its JIT. */
class CodeSizeTest {
  private static final int KERNELS = 200;

  /** HotSpot leaves a longer method to the interpreter. */
  private static final int JIT_LIMIT = 8000;

  private static final int CONSTANT_POOL_LIMIT = 65_535;

  private static final List<ClassModel> CLASSES = new ArrayList<>();

  @BeforeAll
  static void compile(@TempDir Path folder) throws IOException {
    Path out = folder.resolve("out");
    assertEquals(List.of(), Javac.compile(VariedKernels.write(folder, 1, KERNELS), out));
    try (Stream<Path> files = Files.list(out)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        CLASSES.add(ClassFile.of().parse(file));
      }
    }
    assertTrue(CLASSES.size() > KERNELS, "each kernel has a class");
  }

  @Test
  void everyMethodIsShortEnoughForTheJit() {
    for (ClassModel type : CLASSES) {
      for (MethodModel method : type.methods()) {
        int length = method.findAttribute(Attributes.code()).map(c -> c.codeLength()).orElse(0);
        assertTrue(
            length <= JIT_LIMIT,
            () -> name(type) + "." + method.methodName() + " has " + length + " bytes");
      }
    }
  }

  /** Fields, methods and nested classes each take a constant, so the pool fills up first. */
  @Test
  void tenTimesAsManyKernelsWouldFitEveryConstantPool() {
    for (ClassModel type : CLASSES) {
      int size = type.constantPool().size();
      assertTrue(10 * size < CONSTANT_POOL_LIMIT, () -> name(type) + " has " + size + " constants");
    }
  }

  private static String name(ClassModel type) {
    return type.thisClass().asInternalName();
  }
}
