package io.github.narrowcast.processor;

import com.palantir.javapoet.ClassName;
import io.github.narrowcast.processor.model.Kernel;
import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Reporter;
import io.github.narrowcast.processor.write.ImplWriter;
import java.io.IOException;
import java.io.Writer;
import java.util.HexFormat;
import java.util.Map;
import javax.annotation.processing.Filer;
import javax.annotation.processing.FilerException;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;

/** The one exit to the {@link Filer}: a file per interface, with that interface as its origin. */
final class ImplFiles {
  private final Filer filer;
  private final String processor;
  private final Reporter reporter;

  ImplFiles(Filer filer, String processor, Reporter reporter) {
    this.filer = filer;
    this.processor = processor;
    this.reporter = reporter;
  }

  void write(TypeElement spec, Map<ExecutableElement, Kernel> kernels, boolean annotate) {
    ClassName specName = ClassName.get(spec);
    ClassName name =
        ClassName.get(specName.packageName(), String.join("_", specName.simpleNames()) + "Impl");
    // Printed first, so that a failure leaves no half-written file.
    String source = ascii(ImplWriter.write(spec, name, kernels, processor, annotate).toString());
    try (Writer out = filer.createSourceFile(name.canonicalName(), spec).openWriter()) {
      out.write(source);
    } catch (FilerException e) {
      reporter.error(spec, Message.NAME_CLASH, spec.getQualifiedName(), name.canonicalName());
    } catch (IOException e) {
      reporter.error(spec, Message.CANNOT_WRITE, name.canonicalName(), e);
    }
  }

  /** With Unicode escapes, a file has the same bytes and meaning under every source encoding. */
  private static String ascii(String source) {
    StringBuilder escaped = new StringBuilder(source.length());
    for (int i = 0; i < source.length(); i++) {
      char c = source.charAt(i);
      if (c < 0x80) {
        escaped.append(c);
      } else {
        escaped.append("\\u").append(HexFormat.of().toHexDigits(c));
      }
    }
    return escaped.toString();
  }
}
