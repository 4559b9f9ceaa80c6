package io.github.narrowcast.consumers;

import static io.github.narrowcast.consumers.Project.assertContains;
import static io.github.narrowcast.consumers.Project.assertExplained;
import static io.github.narrowcast.consumers.Project.assertLacks;
import static io.github.narrowcast.consumers.Project.assertRan;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Maven builds of the set-up page. */
class MavenIT {
  private static final Page MAVEN = Page.SETUP.section("Maven");
  private static final Page MODULE = Page.SETUP.section("A named module");
  private static final String MODULE_INFO = "src/main/java/module-info.java";

  private Project project;

  @BeforeEach
  void create(@TempDir Path folder) throws IOException {
    project = mavenProject(folder, MAVEN.block("xml"));
  }

  @Test
  void onTheClassPath() throws Exception {
    assertRan(project.run(MAVEN.block("sh")));
  }

  @Test
  void asANamedModule() throws Exception {
    project.write(MODULE_INFO, MODULE.block("java"));
    String output = project.run(MODULE.block("sh"));
    assertRan(output);
    assertLacks("; x86", output);
  }

  @Test
  void asANamedModuleWithTheOptionalModules() throws Exception {
    addOptionalModules();
    project.write(
        MODULE_INFO, MODULE.block("java").replace("}", "requires io.github.narrowcast.toolkit; }"));
    String nativeAccess = "--enable-native-access=io.github.narrowcast.x86";
    assertOptionalModulesRan(project.run(MODULE.block("sh").replace("-p ", nativeAccess + " -p ")));
  }

  @Test
  void asAShadedJar() throws Exception {
    Page shaded = Page.SETUP.section("A shaded jar");
    addOptionalModules();
    project.replace("pom.xml", "</plugins>", shaded.block("xml") + "</plugins>");
    // Unless the files are merged, this one hides that of runtime-x86.
    project.write(
        "src/main/resources/META-INF/services/io.github.narrowcast.tile.Accelerator", "# none\n");
    assertOptionalModulesRan(project.run(shaded.block("sh")));
  }

  @Test
  void asALibraryWhoseUserHasOnlyTheRuntime(@TempDir Path folder) throws Exception {
    Files.delete(project.path(Project.MAIN));
    project.run("mvn -q install");

    Project user = mavenProject(folder, resource("library-user.xml"));
    Files.delete(user.path(Project.SPEC));
    String output = user.run(MAVEN.block("sh"));
    assertRan(output);
    assertEquals(
        List.of("demo", "runtime"),
        new Page(output).find("\\.m2/repository/\\S*/([\\w-]+)/[^/]+/[^/]+\\.jar"));
  }

  @Test
  void onAnOldJdk() throws Exception {
    project.useOldJdk();
    assertExplained("release version 25 not supported", project.runFailing(MAVEN.block("sh")));
  }

  private void addOptionalModules() throws IOException {
    String x86 = Page.read(Page.ROOT.resolve("docs/x86.md")).block("xml");
    String toolkit = x86.replace("runtime-x86", "toolkit").replace("<scope>runtime</scope>", "");
    project.replace("pom.xml", "</dependencies>", x86 + toolkit + "</dependencies>");
    project.write("src/main/java/demo/Extras.java", resource("Extras.java"));
    project.replace(Project.MAIN, "args) {", "args) { Extras.run();");
  }

  private static void assertOptionalModulesRan(String output) {
    assertRan(output);
    assertContains("sums [" + 3 * 3 * 256 + "]", output);
    assertContains("read 1.5", output);
    assertContains("; x86", output);
    assertLacks("native access", output);
  }

  private static Project mavenProject(Path folder, String pom) throws IOException {
    Project project = new Project(folder);
    project.write("pom.xml", pom);
    project.write(".mvn/settings.xml", resource("settings.xml"));
    project.write(".mvn/maven.config", "--batch-mode\n--settings=.mvn/settings.xml\n");
    return project;
  }

  private static String resource(String name) throws IOException {
    return Files.readString(Path.of("src/test/resources", name));
  }
}
