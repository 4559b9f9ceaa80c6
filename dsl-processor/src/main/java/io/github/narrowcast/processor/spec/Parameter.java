package io.github.narrowcast.processor.spec;

import io.github.narrowcast.dsl.Bias;
import io.github.narrowcast.dsl.In;
import io.github.narrowcast.dsl.Offset;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Rows;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.dsl.Stride;
import io.github.narrowcast.dsl.ZeroPoint;
import io.github.narrowcast.processor.report.Site;
import java.lang.annotation.Annotation;
import java.util.List;

/**
 * A parameter, or a method's return value.
 *
 * @param roles its annotations that are among {@link #ROLES}; a correct one has at most one
 */
public record Parameter(String name, JavaType type, List<Annotation> roles, Site site) {
  /** The annotations that say what a parameter is for. */
  public static final List<Class<? extends Annotation>> ROLES =
      List.of(
          In.class,
          Out.class,
          ZeroPoint.class,
          Scale.class,
          Bias.class,
          Offset.class,
          Stride.class,
          Rows.class);

  public boolean isResult() {
    return site.isMethod();
  }

  public boolean is(Class<? extends Annotation> role) {
    return roles.size() == 1 && role.isInstance(role());
  }

  public Annotation role() {
    return roles.getFirst();
  }

  public <A extends Annotation> A role(Class<A> role) {
    return role.cast(role());
  }

  /** The simple name of the role, such as "Scale". */
  public String roleName() {
    return role().annotationType().getSimpleName();
  }

  /** The place of one attribute of the role. */
  public Site at(String attribute) {
    return site.on(role(), attribute);
  }
}
