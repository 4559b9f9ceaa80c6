package io.github.narrowcast.conformance.spec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Specs that go through javac together, with every warning an error.
 *
 * <p>Sources and classes stay under {@code conformance.classes}, which the build empties before its
 * first test. So the JVMs of one build compile a batch once, and a failing kernel can be read.
 */
public final class Batch {
  private static final String CLASS_PATH =
      Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
          .filter(entry -> Files.exists(Path.of(entry)))
          .collect(Collectors.joining(File.pathSeparator));

  private static final List<String> OPTIONS =
      List.of(
          "-J-XX:TieredStopAtLevel=1",
          "-J-XX:+UseSerialGC",
          "-Xlint:all,-processing,-incubating",
          "-Werror",
          "-parameters",
          "-proc:full",
          "--add-modules=jdk.incubator.vector");

  private final Map<Spec, String> names = new LinkedHashMap<>();
  private final Path directory;
  private ClassLoader loader;

  public Batch(Collection<? extends Spec> specs) {
    specs.forEach(spec -> names.putIfAbsent(spec, "Spec" + names.size()));
    String all = names.keySet().stream().map(this::source).collect(Collectors.joining());
    String root = System.getProperty("conformance.classes", "target/specs/" + UUID.randomUUID());
    directory = Path.of(root, UUID.nameUUIDFromBytes(all.getBytes(UTF_8)).toString());
  }

  /** The declaration of a spec and the file of its generated class, for a failure's message. */
  public String describe(Spec spec) {
    return new SpecSource(spec).members() + directory.resolve(names.get(spec) + "Impl.java");
  }

  public Kernel kernel(Spec spec) {
    try {
      if (loader == null) {
        compileAll();
        URL[] classes = {directory.toUri().toURL()};
        loader = new URLClassLoader(classes, Batch.class.getClassLoader());
      }
      Path errors = errorsOf(names.get(spec));
      if (Files.exists(errors)) {
        throw new AssertionError("does not compile:\n" + Files.readString(errors));
      }
      return new Kernel(spec, loader.loadClass(names.get(spec) + "Impl"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (ClassNotFoundException e) {
      throw new AssertionError("the processor wrote no class", e);
    }
  }

  private String source(Spec spec) {
    return new SpecSource(spec).file(names.get(spec));
  }

  private Path sourceOf(String name) {
    return directory.resolve("specs").resolve(name + ".java");
  }

  private Path errorsOf(String name) {
    return directory.resolve(name + ".errors");
  }

  private void compileAll() throws IOException {
    Path done = directory.resolve("done");
    if (!Files.exists(done)) {
      Files.createDirectories(directory.resolve("specs"));
      for (Map.Entry<Spec, String> entry : names.entrySet()) {
        Files.writeString(sourceOf(entry.getValue()), source(entry.getKey()));
      }
      compile(new ArrayList<>(names.values()));
      Files.createFile(done);
    }
  }

  /** Sets aside the specs that javac complains of, so that a bad one fails its own test alone. */
  private void compile(List<String> group) throws IOException {
    Path log = directory.resolve("javac.log");
    while (!group.isEmpty() && !javac(group, log)) {
      String errors = Files.readString(log);
      List<String> named =
          group.stream()
              .filter(
                  name -> errors.contains(name + ".java:") || errors.contains(name + "Impl.java:"))
              .toList();
      for (String name : named.isEmpty() ? List.copyOf(group) : named) {
        Files.writeString(errorsOf(name), errors);
        group.remove(name);
      }
    }
  }

  /** In a JVM of its own, javac leaves this one's JIT to the kernels. */
  private boolean javac(List<String> group, Path log) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "javac").toString());
    command.addAll(OPTIONS);
    command.addAll(List.of("--class-path", CLASS_PATH, "-d", directory.toString()));
    group.forEach(name -> command.add(sourceOf(name).toString()));
    Process javac =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    return javac.onExit().join().exitValue() == 0;
  }
}
