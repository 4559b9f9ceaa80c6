package io.github.narrowcast.consumers;

import static io.github.narrowcast.consumers.Project.assertContains;
import static io.github.narrowcast.consumers.Project.assertRan;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The Gradle build of the set-up page. */
class GradleIT {
  private static final Page GRADLE = Page.SETUP.section("Gradle");
  private static final String GENERATED =
      "build/generated/sources/annotationProcessor/java/main/demo/";

  private Project project;

  /**
   * The folder is left for {@code mvn clean}: a stopped daemon goes on changing its files for a
   * moment, so deleting it after the test can fail.
   */
  @BeforeEach
  void create() throws IOException {
    project = new Project(Files.createTempDirectory(Project.HOME, "gradle"));
    project.write("build.gradle", GRADLE.block("groovy"));
    project.write("settings.gradle", "");
    project.write(".gradle-home/init.gradle", "startParameter.offline = true");
    Properties properties = new Properties();
    properties.setProperty(
        "systemProp.maven.repo.local", Project.HOME.resolve(".m2/repository").toString());
    properties.setProperty("org.gradle.jvmargs", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    try (Writer out = Files.newBufferedWriter(project.path("gradle.properties"))) {
      properties.store(out, null);
    }
  }

  /** The project has a Gradle home of its own, so this stops no other daemon. */
  @AfterEach
  void stopTheDaemon() throws Exception {
    project.run("gradle --stop");
  }

  @Test
  void anEditedSpecRegeneratesAlone() throws Exception {
    project.write(
        "src/main/java/demo/Other.java", Page.README.block("java").replace("Linear", "Other"));
    assertRan(project.run(GRADLE.block("sh")));
    FileTime edited = written("LinearImpl.java");
    FileTime untouched = written("OtherImpl.java");

    // The signature stays the same, but the byte 200 now means -56.
    project.replace(Project.SPEC, "@In(U8)", "@In(I8)");
    assertContains("[-53, 55]", project.run(GRADLE.block("sh")));
    assertNotEquals(edited, written("LinearImpl.java"));
    assertEquals(untouched, written("OtherImpl.java"));
  }

  private FileTime written(String file) throws IOException {
    return Files.getLastModifiedTime(project.path(GENERATED + file));
  }
}
