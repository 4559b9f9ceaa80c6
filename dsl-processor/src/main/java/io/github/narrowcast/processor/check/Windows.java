package io.github.narrowcast.processor.check;

import io.github.narrowcast.Format;
import io.github.narrowcast.Storage;
import io.github.narrowcast.dsl.Offset;
import io.github.narrowcast.dsl.Stride;
import io.github.narrowcast.processor.model.Buffer;
import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Words;
import io.github.narrowcast.processor.spec.JavaType;
import io.github.narrowcast.processor.spec.Parameter;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes the buffer of a parameter, with the offset and strides that name it. */
final class Windows {
  private final Signature signature;
  private final Report report;

  Windows(Signature signature, Report report) {
    this.signature = signature;
    this.report = report;
  }

  Buffer buffer(Parameter owner, Storage storage, String axes) {
    Map<Character, String> strides = new TreeMap<>();
    for (Parameter stride : signature.attached(owner, Stride.class)) {
      if (fits(stride, owner)) {
        addStride(stride, owner, storage, axes, strides);
      }
    }
    return new Buffer(
        owner.name(),
        storage,
        Storages.carrier(owner),
        axes,
        offset(owner),
        Collections.unmodifiableMap(strides));
  }

  private @Nullable String offset(Parameter owner) {
    String name = null;
    for (Parameter offset : signature.attached(owner, Offset.class)) {
      if (fits(offset, owner) && name != null) {
        report.add(offset.site(), Message.DUPLICATE, owner.name(), "an offset", offset.name());
      }
      name = offset.name();
    }
    return name;
  }

  private void addStride(
      Parameter stride,
      Parameter owner,
      Storage storage,
      String axes,
      Map<Character, String> strides) {
    String text = stride.role(Stride.class).axis();
    String axis = Axes.compact(text);
    if (axis.length() != 1 || !Axes.isLetter(axis.charAt(0))) {
      report.add(stride.at("axis"), Message.STRIDE_AXIS, Words.quote(text));
      return;
    }
    String subject = "axis = " + Words.quote(text);
    if (!Axes.checkWithin(axis, subject, owner.name(), axes, stride.at("axis"), report)) {
      return;
    }
    if (storage instanceof Format && axes.endsWith(axis)) {
      report.add(
          stride.at("axis"), Message.FORMAT_STRIDE, owner.name(), storage, axis, stride.name());
    } else if (strides.put(axis.charAt(0), stride.name()) != null) {
      report.add(
          stride.site(), Message.DUPLICATE, owner.name(), "a stride along " + axis, stride.name());
    }
  }

  private boolean fits(Parameter window, Parameter owner) {
    if (!window.type().isIndex()) {
      new Storages(report).reportType(window, "int or long");
    }
    if (!owner.type().isRaw() && !(owner.type() instanceof JavaType.Other)) {
      report.add(
          window.at("value"),
          Message.MISPLACED_WINDOW,
          window.roleName(),
          Words.quote(owner.name()),
          owner.type());
    }
    return owner.type().isRaw();
  }
}
