package io.github.narrowcast.processor.write;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import java.util.Locale;
import java.util.regex.Pattern;
import javax.lang.model.element.Modifier;

/**
 * The body of a generated loop, written as plain Java text in which {@link Vocabulary} finds the
 * types and constants. No name of the user's passes through here.
 */
final class Code {
  /**
   * In a JVM that has run other vector code, C2 allocates the vectors of the later operations in a
   * method with many more calls than this: it is past its budget for inlining, and no longer prunes
   * the checks of species.
   */
  static final int MAX_VECTOR_CALLS = 44;

  private static final Pattern CALL =
      Pattern.compile(
          "(?<!Headers|Float|Spi)\\.(?!get|cast|length|masks|isNative|reinterpretAs)\\w+\\(");

  private final Vocabulary vocabulary;
  private final String vectors;
  private final CodeBlock.Builder block = CodeBlock.builder();
  private long calls;

  /** Starts a body in which {@code Vectors} stands for the class named {@code vectors}. */
  Code(Vocabulary vocabulary, String vectors) {
    this.vocabulary = vocabulary;
    this.vectors = vectors;
  }

  /** Parenthesizes an expression, unless it is a single term. */
  static String term(String expression) {
    int depth = 0;
    for (int i = 0; i < expression.length(); i++) {
      char c = expression.charAt(i);
      depth += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
      if (c == ' ' && depth == 0) {
        return "(" + expression + ")";
      }
    }
    return expression;
  }

  @SuppressWarnings("AnnotateFormatMethod") // Formats are often chosen at run time.
  static String format(String format, Object... arguments) {
    return String.format(Locale.ROOT, format, arguments);
  }

  static String hex(int bits) {
    return bits >= 0 && bits < 10 ? Integer.toString(bits) : format("0x%X", bits);
  }

  /** A float literal; a power of two is written as one. */
  static String literal(double value) {
    float rounded = (float) value;
    if (Float.isInfinite(rounded)) {
      return rounded > 0 ? "Float.POSITIVE_INFINITY" : "Float.NEGATIVE_INFINITY";
    }
    int exponent = Math.getExponent(value);
    boolean power = value == Math.scalb(1.0, exponent) && Math.abs(exponent) > 4;
    return (power ? "0x1p" + exponent : Float.toString(rounded)) + "f";
  }

  boolean isSmall() {
    return calls <= MAX_VECTOR_CALLS;
  }

  Code line(String format, Object... arguments) {
    calls += CALL.matcher(format(format, arguments)).results().count();
    block.addStatement(
        vocabulary.resolve(format(format, arguments).replace("Vectors.", vectors + ".")));
    return this;
  }

  /** Declares a local and returns its name. */
  String let(String type, String name, String format, Object... arguments) {
    line("%s %s = %s", type, name, format(format, arguments));
    return name;
  }

  Code comment(String text) {
    block.add("// $L\n", text);
    return this;
  }

  Code open(String format, Object... arguments) {
    block.beginControlFlow("$L", vocabulary.resolve(format(format, arguments)));
    return this;
  }

  Code otherwise() {
    block.nextControlFlow("else");
    return this;
  }

  Code close() {
    block.endControlFlow();
    return this;
  }

  /** Makes this the body of a static method whose parameters are "type name" pairs. */
  MethodSpec method(String returns, String name, Iterable<String> parameters) {
    return signature(returns, name, parameters).addModifiers(Modifier.STATIC).build();
  }

  /** Makes this the body of a method of a runtime interface. */
  MethodSpec override(String returns, String name, Iterable<String> parameters) {
    return signature(returns, name, parameters)
        .addAnnotation(Override.class)
        .addModifiers(Modifier.PUBLIC)
        .build();
  }

  private MethodSpec.Builder signature(String returns, String name, Iterable<String> parameters) {
    MethodSpec.Builder method = MethodSpec.methodBuilder(name).returns(Vocabulary.type(returns));
    for (String parameter : parameters) {
      int space = parameter.indexOf(' ');
      method.addParameter(
          Vocabulary.type(parameter.substring(0, space)), parameter.substring(space + 1));
    }
    return method.addCode(block.build());
  }
}
