package io.github.narrowcast.conformance;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.github.narrowcast.Narrowcast;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Holds a JVM to the path that its file in {@code src/test/paths} asks for. Tests are skipped if
 * the CPU lacks that path, and fail if it has it and the library takes another.
 */
public final class IntendedPath implements ExecutionCondition, BeforeAllCallback {
  /** A regular expression that the start of {@link Narrowcast#describe} must match. */
  private static final String EXPECTED = System.getProperty("conformance.expect", "");

  /** The vector width that the JVM must offer, in bits. */
  private static final int BITS = Integer.getInteger("conformance.bits", 0);

  /** The CPU features, as in {@code a|b}, of which Linux must list one; or null. */
  private static final String FEATURE = System.getProperty("conformance.feature");

  private static final Optional<String> LACK = lack();

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    return LACK.map(what -> ConditionEvaluationResult.disabled("this machine lacks " + what))
        .orElse(ConditionEvaluationResult.enabled("this machine has the path"));
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    String path = Narrowcast.describe();
    assertTrue(
        Pattern.compile(EXPECTED).matcher(path).lookingAt(),
        "the path is \"" + path + "\", not \"" + EXPECTED + "\"");
  }

  private static Optional<String> lack() {
    if (BITS > 0 && !hasVectors()) {
      return Optional.of(BITS + "-bit vectors");
    }
    return Optional.ofNullable(FEATURE).filter(feature -> !hasFeature(feature));
  }

  private static boolean hasVectors() {
    boolean x86 = System.getProperty("os.arch").matches("amd64|x86_64");
    return 8 * option("MaxVectorSize") >= BITS && (!x86 || option("UseAVX") >= 2);
  }

  /** HotSpot lowers its options to what the CPU has. */
  private static int option(String name) {
    HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    return Integer.parseInt(vm.getVMOption(name).getValue());
  }

  private static boolean hasFeature(String feature) {
    Path cpuinfo = Path.of("/proc/cpuinfo");
    try {
      return Files.exists(cpuinfo)
          && Pattern.compile("\\b(" + feature + ")\\b").matcher(Files.readString(cpuinfo)).find();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
