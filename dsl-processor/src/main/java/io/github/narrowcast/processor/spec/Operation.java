package io.github.narrowcast.processor.spec;

import io.github.narrowcast.dsl.Bias;
import io.github.narrowcast.dsl.Cast;
import io.github.narrowcast.dsl.Contract;
import io.github.narrowcast.dsl.Dequantize;
import io.github.narrowcast.dsl.Distance;
import io.github.narrowcast.dsl.Out;
import io.github.narrowcast.dsl.Pack;
import io.github.narrowcast.dsl.Quantize;
import io.github.narrowcast.dsl.Rows;
import io.github.narrowcast.dsl.Scale;
import io.github.narrowcast.dsl.ZeroPoint;
import java.lang.annotation.Annotation;
import java.util.Arrays;

/** The annotations that say what a method computes, and the parameters that each allows. */
public enum Operation {
  CONTRACT(Contract.class),
  DISTANCE(Distance.class),
  CAST(Cast.class),
  QUANTIZE(Quantize.class),
  DEQUANTIZE(Dequantize.class),
  PACK(Pack.class);

  private final Class<? extends Annotation> annotation;

  Operation(Class<? extends Annotation> annotation) {
    this.annotation = annotation;
  }

  static Operation of(Annotation annotation) {
    return Arrays.stream(values())
        .filter(operation -> operation.annotation.isInstance(annotation))
        .findFirst()
        .orElseThrow();
  }

  public Class<? extends Annotation> annotation() {
    return annotation;
  }

  public boolean isProduct() {
    return this == CONTRACT || this == DISTANCE;
  }

  public int inputCount() {
    return isProduct() ? 2 : 1;
  }

  public boolean allows(Annotation role) {
    return switch (role) {
      case Out _ -> this != PACK;
      case Scale _, ZeroPoint _ -> this != CAST;
      case Bias _ -> this == CONTRACT;
      case Rows _ -> isProduct();
      default -> true;
    };
  }

  /** Whether an input or output may have zero points and scales. */
  public boolean allowsSidesOn(Parameter operand) {
    return operand.is(Out.class) ? this == CONTRACT || this == QUANTIZE : this != QUANTIZE;
  }

  /** The simple name of the annotation. */
  @Override
  public String toString() {
    return annotation.getSimpleName();
  }
}
