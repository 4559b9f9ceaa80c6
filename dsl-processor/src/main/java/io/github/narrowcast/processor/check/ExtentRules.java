package io.github.narrowcast.processor.check;

import io.github.narrowcast.dsl.Rows;
import io.github.narrowcast.processor.model.Extents;
import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Words;
import io.github.narrowcast.processor.spec.Parameter;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Every axis needs an extent, and every parameter without an annotation must be one. */
final class ExtentRules {
  private ExtentRules() {}

  /**
   * Matches the extent parameters of a method to its axes.
   *
   * @param groups the axes of each of the signature's operands
   */
  static Extents check(
      Signature signature, List<String> groups, FixedExtents fixed, Report report) {
    Map<Character, String> parameters = new TreeMap<>();
    Extents extents = new Extents(fixed.values(), Collections.unmodifiableMap(parameters));
    if (!signature.hasAllOperands() || !groups.stream().allMatch(Axes::isKnown)) {
      return extents;
    }
    int before = report.count();
    String axes = Axes.distinct(String.join("", groups));
    for (Parameter parameter : signature.extents()) {
      String name = parameter.name();
      if (!Axes.isNamed(axes)) {
        report.add(parameter.site(), Message.UNNAMED_AXES, "The parameter " + name);
      } else if (name.length() == 1 && axes.contains(name)) {
        parameters.put(name.charAt(0), name);
      } else {
        report.add(parameter.site(), Message.NOT_AN_AXIS, name, Words.axes(axes));
      }
    }
    String missing =
        Axes.select(
            Axes.without(axes, implied(signature, groups)),
            axis ->
                !parameters.containsKey((char) axis) && !fixed.values().containsKey((char) axis));
    // A parameter or an item that was not understood is probably the missing extent.
    boolean understood = report.count() == before && fixed.complete() && signature.isUnderstood();
    if (understood && !missing.isEmpty()) {
      report.add(
          signature.method().at("value"),
          Message.MISSING_EXTENT,
          Words.axes(missing),
          missing.charAt(0));
    }
    return extents;
  }

  /** The axes whose extents come with a tensor, a packed operand or a list of rows. */
  private static String implied(Signature signature, List<String> groups) {
    StringBuilder implied = new StringBuilder();
    for (int i = 0; i < groups.size(); i++) {
      Parameter operand = signature.operands().get(i);
      String axes = groups.get(i);
      if (!operand.type().isRaw()) {
        implied.append(axes);
      } else if (!signature.attached(operand, Rows.class).isEmpty() && !axes.isEmpty()) {
        implied.append(axes.charAt(0));
      }
    }
    return implied.toString();
  }
}
