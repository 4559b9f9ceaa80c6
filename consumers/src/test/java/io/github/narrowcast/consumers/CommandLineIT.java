package io.github.narrowcast.consumers;

import static io.github.narrowcast.consumers.Project.assertContains;
import static io.github.narrowcast.consumers.Project.assertExplained;
import static io.github.narrowcast.consumers.Project.assertLacks;
import static io.github.narrowcast.consumers.Project.assertRan;

import io.github.narrowcast.spi.Spi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The bare compilers of the set-up page, and the mistakes that it lists. */
class CommandLineIT {
  private static final Page PLAIN = Page.SETUP.section("Plain javac");
  private static final String VARIABLES = PLAIN.block("sh");
  private static final String COMMANDS = PLAIN.blocks("sh").getLast();
  private static final String JAVAC =
      VARIABLES + COMMANDS.substring(0, COMMANDS.indexOf("\njava "));
  private static final String JAVA = VARIABLES + COMMANDS.substring(COMMANDS.indexOf("\njava "));
  private static final String VECTOR_FLAG = "--add-modules jdk.incubator.vector";

  private Project project;

  @BeforeEach
  void create(@TempDir Path folder) throws IOException {
    project = new Project(folder);
  }

  @Test
  void javac() throws Exception {
    assertRan(project.run(VARIABLES + COMMANDS));
  }

  @Test
  void ecj() throws Exception {
    Files.copy(Javac.location(BatchCompiler.class), project.path("ecj.jar"));
    String output = project.run(VARIABLES + Page.SETUP.section("ECJ").block("sh"));
    assertRan(output);
    assertLacks("WARNING in", output);
  }

  @Test
  void aProcessorOnTheClassPathRunsOnlyWhenAsked() throws Exception {
    String command = JAVAC.replace("\"$api\" -processorpath ", "");
    assertExplained("cannot find symbol", project.runFailing(command));
    assertRan(project.run(command + " -proc:full\n" + JAVA));
  }

  @Test
  void compilingWithoutTheVectorModule() throws Exception {
    assertExplained("[MissingVectorModule]", project.runFailing(JAVAC.replace(VECTOR_FLAG, "")));
  }

  @Test
  void runningWithoutTheVectorModule() throws Exception {
    String output = project.run(JAVAC + "\n" + JAVA.replace(VECTOR_FLAG, ""));
    assertContains("[203, -201]", output);
    assertExplained("scalar: the Vector API is missing", output);
    assertContains(VECTOR_FLAG, output);
  }

  @Test
  void anOldJdk() throws Exception {
    project.run(JAVAC);
    project.useOldJdk();
    assertExplained("class file version 69.0", project.runFailing(JAVA));
    assertExplained("class file version 69.0", project.runFailing(JAVAC));
  }

  @Test
  void kernelsGeneratedForAnotherRuntime() throws Exception {
    project.run(JAVAC);
    int next = Spi.VERSION + 1;
    project.replace("out/demo/LinearImpl.java", "require(" + Spi.VERSION, "require(" + next);
    String output = project.runFailing(JAVAC + " -proc:none out/demo/LinearImpl.java\n" + JAVA);
    assertExplained("was generated for version", output);
    assertContains("demo.LinearImpl was generated for version " + next, output);
    assertContains("this runtime has version " + Spi.VERSION, output);
  }
}
