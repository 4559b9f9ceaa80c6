package io.github.narrowcast.processor.check;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Profile;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.processor.model.Input;
import io.github.narrowcast.processor.report.Message;
import io.github.narrowcast.processor.report.Report;
import io.github.narrowcast.processor.report.Site;
import io.github.narrowcast.processor.report.Words;
import io.github.narrowcast.processor.spec.Parameter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stage and pair steps of a product: what each input becomes, and whether the two can meet. */
final class Staging {
  /** A pair of staged types that would be legal. */
  private record Choice(DType a, DType b) {}

  private final Profile profile;
  private final Report report;
  private final Storages storages;

  Staging(Profile profile, Report report) {
    this.profile = profile;
    this.report = report;
    this.storages = new Storages(report);
  }

  /** The parameter whose {@code as} counts: for a packed input, it may be the pack method's. */
  static Parameter declaring(Operand operand) {
    Operand source = operand.source();
    return source != null && !hasAs(operand.parameter()) && hasAs(source.parameter())
        ? source.parameter()
        : operand.parameter();
  }

  static boolean hasAs(Parameter input) {
    return input.role(In.class).as().length > 0;
  }

  /**
   * Stages an input that is not itself quantized, or returns null after a mistake.
   *
   * @param partner the other input, which guides the advice
   * @param meetsQuantized whether that has {@code quantize}, so that codes are used as they are
   */
  @Nullable Input stage(Operand operand, @Nullable Operand partner, boolean meetsQuantized) {
    int before = report.count();
    Parameter parameter = operand.parameter();
    DType as = declaredAs(operand);
    if (report.count() > before) {
      return null;
    }
    boolean format = operand.storage() instanceof Format;
    if (operand.storage() == DType.E8M0) {
      report.add(Storages.site(parameter), Message.NO_ARITHMETIC, operand.name());
    } else if (profile == Profile.NPU && !TypeRules.NPU_INPUTS.contains(operand.storage())) {
      report.add(
          Storages.site(parameter),
          Message.NPU_STORAGE,
          operand.name(),
          operand.storage(),
          Words.and(TypeRules.NPU_INPUTS));
    } else if (as != null) {
      checkAs(operand, as);
    } else if (format && !meetsQuantized && operand.source() == null) {
      report.add(parameter.site(), Message.FORMAT_NEEDS_STAGING, operand.name(), operand.storage());
    } else if (operand.storage() == DType.F4E2M1 && !meetsQuantized) {
      report.add(parameter.site(), Message.NEEDS_STAGING, operand.name(), lookupFor(partner));
    }
    if (report.count() > before) {
      return null;
    }
    return operand.toInput(meetsQuantized ? null : format ? DType.F32 : as, false);
  }

  /** Whether two staged inputs pair. If not, the report names the least staging that would. */
  boolean pair(Operand first, Input a, Operand second, Input b) {
    if (TypeRules.pairs(a.staged(), b.staged())) {
      return true;
    }
    Choice choice = cheapest(first, a.staged(), second, b.staged());
    String fix = "No staging makes them pair exactly: convert one with a @Cast first.";
    Operand blamed = second;
    if (choice != null) {
      List<String> changes = new ArrayList<>();
      if (choice.a() != a.staged()) {
        changes.add(change(first, choice.a()));
      }
      if (choice.b() != b.staged()) {
        changes.add(change(second, choice.b()));
      } else {
        blamed = first;
      }
      String wrap = TypeRules.isWideInteger(choice.a()) ? " (such sums need wrapSum = true)" : "";
      fix = "Use " + Words.and(changes) + wrap + ".";
    }
    report.add(
        blamed.parameter().site(),
        Message.PAIRING,
        first.name(),
        a.staged(),
        second.name(),
        b.staged(),
        fix);
    return false;
  }

  private static String change(Operand operand, DType staged) {
    return (staged.isStorable() ? "as = " + staged : "no as") + " on " + operand.name();
  }

  /** The legal pair that changes the fewest inputs, and then has the fewest bits. */
  private @Nullable Choice cheapest(Operand first, DType a, Operand second, DType b) {
    return reachable(first).stream()
        .flatMap(x -> reachable(second).stream().map(y -> new Choice(x, y)))
        .filter(choice -> TypeRules.pairs(choice.a(), choice.b()))
        .min(
            Comparator.<Choice>comparingInt(c -> (c.a() == a ? 0 : 1) + (c.b() == b ? 0 : 1))
                .thenComparingInt(c -> c.a().bits() + c.b().bits()))
        .orElse(null);
  }

  private List<DType> reachable(Operand operand) {
    DType from = operand.unstaged();
    return TypeRules.where(type -> type == from || TypeRules.stages(profile, from, type));
  }

  private @Nullable DType declaredAs(Operand operand) {
    Parameter parameter = operand.parameter();
    DType own = storages.single(parameter, "as", parameter.role(In.class).as());
    Operand source = operand.source();
    DType packed = source == null ? null : declaredAs(source);
    if (own != null && packed != null && own != packed) {
      report.add(
          parameter.at("as"),
          Message.DTYPE_CONFLICT,
          operand.name(),
          "as = " + own,
          "as = " + packed);
    }
    return own == null ? packed : own;
  }

  private void checkAs(Operand operand, DType as) {
    Site site = declaring(operand).at("as");
    String name = declaring(operand).name();
    DType from = operand.unstaged();
    if (!as.isStorable()) {
      String reason = "only a @ZeroPoint leads to " + as + ", and it needs no as";
      report.add(site, Message.STAGING_TYPE, as, name, reason, alternatives(from));
    } else if (!TypeRules.hasArithmetic(as)) {
      String reason = as + " has no arithmetic";
      report.add(site, Message.STAGING_TYPE, as, name, reason, alternatives(from));
    } else if (!from.isExactIn(as)) {
      report.add(site, Message.INEXACT_STAGING, as, name, from, alternatives(from));
    } else if (!TypeRules.stages(profile, from, as)) {
      report.add(site, Message.NPU_STAGING, "as = " + as, name);
    }
  }

  private String alternatives(DType from) {
    List<DType> exact = TypeRules.where(type -> TypeRules.stages(profile, from, type));
    return exact.isEmpty() ? "Remove it." : "Use as = " + Words.or(exact) + ".";
  }

  /** The staging of an F4E2M1 input that suits its partner. */
  private DType lookupFor(@Nullable Operand partner) {
    if (partner != null) {
      DType[] as = declaring(partner).role(In.class).as();
      DType staged = as.length > 0 ? as[0] : partner.unstaged();
      if (TypeRules.stages(profile, DType.F4E2M1, staged)) {
        return staged;
      }
    }
    return DType.F8E4M3;
  }
}
