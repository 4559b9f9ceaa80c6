package io.github.narrowcast.processor.report;

import java.util.Locale;

/**
 * Every diagnostic. A message gives the offending value, the rule and a fix. Its tag is stable, and
 * has an entry in {@code docs/diagnostics.md}; related messages share one.
 */
public enum Message {
  // Set-up
  OLD_SOURCE(
      "JavaVersion",
      "Narrowcast needs Java %1$s, but the source version is %2$s. Compile with --release %1$s"
          + " (in Maven, maven.compiler.release)."),
  NO_VECTOR_FLAG(
      "MissingVectorModule",
      "Generated kernels use the Vector API, which this compilation cannot see. Pass"
          + " --add-modules jdk.incubator.vector to the compiler and to java."),
  NO_VECTOR_REQUIRES(
      "MissingVectorModule",
      "Generated kernels use the Vector API, which module %s does not read. Add \"requires"
          + " jdk.incubator.vector;\" to its module-info.java."),
  UNRESOLVED(
      "Unresolved",
      "The declaration of %s uses a type or constant that does not exist, and no processor"
          + " generated it. Check the imports and the class path."),
  NAME_CLASH(
      "NameClash",
      "The class for %s would be %s, which already exists. Rename one of the two, or remove a"
          + " stale generated file from the sources."),
  CANNOT_WRITE(
      "CannotWrite", "%s could not be written: %s. Check the directory for generated sources."),
  INTERNAL_ERROR(
      "InternalError",
      "The processor failed on %s with %s at %s. This is a fault in Narrowcast: please report it"
          + " with the interface."),

  // The interface
  NOT_AN_INTERFACE(
      "NotAnInterface",
      "@Kernels marks an interface, and %s is not one. Declare it as an interface."),
  SEALED(
      "SealedInterface",
      "%s is sealed, so the generated class cannot implement it. Remove \"sealed\"."),
  GENERIC(
      "Generic",
      "%s has type parameters, but a kernel is compiled for exact types. Remove them and name"
          + " each type."),
  INACCESSIBLE(
      "Inaccessible",
      "The generated class, a top-level class in the same package, cannot name %s. Make it a"
          + " public or package-private type, in an ordinary source file and in no private class."),
  COMPILED_KERNEL(
      "CompiledKernel",
      "%s is inherited from the class file of %s, which has lost its parameter names. Declare the"
          + " method again here, or compile that interface with -parameters."),
  AMBIGUOUS_KERNEL(
      "AmbiguousKernel",
      "%s is inherited from both %s and %s. Declare it again here, with the annotations that"
          + " apply."),
  KERNEL_WITH_BODY(
      "KernelWithBody",
      "%s has kernel annotations and a body, but only abstract methods are generated. Remove the"
          + " body or the annotations."),

  // Methods and parameters
  MISSING_OPERATION(
      "MissingOperation",
      "%s is abstract but does not say what it computes. Add %s, or give it a body."),
  CONFLICTING_ANNOTATIONS(
      "ConflictingAnnotations", "%s has %s, but may have only one of them. Remove the others."),
  NO_ROLE(
      "NoRole",
      "%s %s has no role. Mark it with @In, @Out or another annotation; only an extent, an int or"
          + " long named after its axis, needs none."),
  NOT_AN_AXIS(
      "NoRole",
      "%s has no annotation, so it must be named after an axis (here: %s). Rename it, annotate it"
          + " or remove it."),
  INPUT_COUNT("OperandCount", "A @%s method takes %s @In, but %s has %s. Add or remove an input."),
  OUTPUT_COUNT(
      "OperandCount", "A @%s method has one @Out, but %s has %s. Mark exactly one output."),
  RETURNS_WITHOUT_OUT(
      "ReturnType",
      "%s returns %s without an @Out on the method. Return void, or return the result and move"
          + " @Out to the method."),
  RETURNS_WRONG_TYPE(
      "ReturnType", "%s returns %s, but a result of %s is returned as %s. Change the return type."),
  RETURNS_MANY(
      "ReturnType",
      "A method can return one element, but the output of %s has axes. Make the output an @Out"
          + " parameter and return void."),
  PACK_RETURN(
      "ReturnType",
      "The @Pack method %s returns %s. Return the Packed type that its kernel takes, without"
          + " @Out."),
  PARAMETER_TYPE("ParameterType", "@%s %s cannot be of type %s. Use %s."),
  UNKNOWN_OPERAND("UnknownOperand", "@%s(%s) must name %s of this method. %s"),
  DUPLICATE("Duplicate", "%s already has %s. Remove %s."),
  TOO_MANY_VALUES("TooManyValues", "%s of %s lists %s, but takes one value. Keep one."),
  MISPLACED_ROLE("Misplaced", "@%s %s has no meaning in a @%s method. Remove it."),
  SIDE_IN_CAST(
      "Misplaced",
      "@%s %s has no meaning in a @Cast method, which only rounds. Use @Quantize or @Dequantize."),
  MISPLACED_SIDE(
      "Misplaced",
      "@%s %s has no meaning on the %s of a @%s method. Remove it, or name another operand."),
  MISPLACED_ATTRIBUTE("Misplaced", "%s has no meaning on %s. Remove it."),
  MISPLACED_WINDOW(
      "Misplaced",
      "@%s(%s) applies to an array or a MemorySegment, not to %s. Remove it; a Tensor has its own"
          + " offset and strides."),

  // Subscripts and extents
  SUBSCRIPT_CHARACTER(
      "SubscriptSyntax",
      "%s has %s where an axis should be. Name each axis with one ASCII letter."),
  ELLIPSIS(
      "SubscriptSyntax",
      "%s has an ellipsis, which is not supported. Name each batch axis, as in \"bmk,bnk->bmn\"."),
  SUBSCRIPT_GROUPS(
      "SubscriptSyntax",
      "%s must have two input groups and at most one output group. Write it like \"mk,nk->mn\"."),
  STRIDE_AXIS(
      "SubscriptSyntax", "axis = %s must be one letter. Give each axis its own @Stride parameter."),
  REPEATED_AXIS(
      "RepeatedAxis",
      "%s repeats %s within one operand; diagonals are not supported. Give each axis its own"
          + " letter."),
  TOO_MANY_AXES("TooManyAxes", "%s has %s axes, and the limit is %s. Merge neighbouring axes."),
  UNKNOWN_AXIS(
      "UnknownAxis", "%s names %s, which is not among the axes of %s (%s). Use one of those."),
  UNNAMED_AXES(
      "UnknownAxis",
      "%s refers to an axis, but a conversion of a Tensor without subscripts has no named axes."
          + " Remove it, or give a @Quantize or @Dequantize subscripts such as \"nk\"."),
  EXTENT_SYNTAX(
      "ExtentSyntax",
      "extents has %s where an axis, \"=\" and a whole number should be. Write it like \"k=768,"
          + " n=64\"."),
  EXTENT_TWICE("ExtentSyntax", "extents fixes %s twice. Keep one."),
  EXTENT_TOO_LARGE(
      "ExtentTooLarge", "The extents %s multiply to more than 2^%s. Use smaller ones."),
  MISSING_EXTENT(
      "MissingExtent",
      "Nothing gives the extent of %1$s. Add a parameter \"int %2$s\", fix it with extents ="
          + " \"%2$s=...\", or pass a Tensor."),

  // Storage
  MISSING_DTYPE("MissingDtype", "%s %s does not say what it holds. Name the dtype, as in @%s(%s)."),
  DTYPE_CONFLICT("DtypeConflict", "%s is declared as both %s and %s. Keep one."),
  NOT_STORABLE(
      "NotStorable",
      "%s cannot be stored as %s, which exists only after a zero point is subtracted. Store %s"
          + " and add a @ZeroPoint."),
  WRONG_CARRIER(
      "WrongCarrier",
      "%1$s holds %2$s, which %3$s does not carry. Use %4$s[], a MemorySegment or a Tensor<%5$s>,"
          + " or name the dtype that it does hold."),
  TENSOR_ARGUMENT(
      "TypeArgument",
      "The Tensor %s needs an exact element type, such as Tensor<BFloat16>. Callers get one from"
          + " a Tensor<?> with as(Class)."),
  PACKED_ARGUMENT(
      "TypeArgument",
      "The Packed type of %s needs a marker: a class or interface of yours without type"
          + " parameters, as in Packed<Up>."),
  UNSUPPORTED_DTYPE("UnsupportedDtype", "%s is %s, which %s cannot be. Use %s."),
  FORMAT_IN_CAST(
      "UnsupportedDtype",
      "%s is %s, but a @Cast converts dtypes, not block formats. Use @Quantize or @Dequantize."),
  NO_ARITHMETIC(
      "UnsupportedDtype",
      "%s is E8M0, which is for scales and casts only. Make it a @Scale, or convert it with a"
          + " @Cast."),

  // Staging and pairing
  STAGING_TYPE("StagingType", "as = %s on %s is not allowed: %s. %s"),
  INEXACT_STAGING(
      "InexactStaging",
      "as = %1$s on %2$s would round: not every %3$s value is exact in %1$s. %4$s"),
  NEEDS_STAGING(
      "NeedsStaging", "%s is F4E2M1, which has no arithmetic of its own. Add as = %s to its @In."),
  FORMAT_NEEDS_STAGING(
      "NeedsStaging",
      "%s is %s, so say how it is multiplied. Add as = F32 to its @In for an exact product, or"
          + " quantize = Format.Q8_0 to the other input for an integer one."),
  PAIRING(
      "Pairing",
      "%s (%s) does not pair with %s (%s): types pair within {I4, U4, I5}, within {I8, U8, I9},"
          + " or with themselves. %s"),
  NPU_STORAGE(
      "NpuProfile",
      "%s is %s, but Profile.NPU multiplies only %s. Convert it with a @Cast first, or use"
          + " Profile.GENERAL."),
  NPU_STAGING(
      "NpuProfile",
      "%s on %s is outside Profile.NPU, which stages only F4E2M1 as F8E4M3 and F8E4M3 as BF16."
          + " Convert it with a @Cast first, or use Profile.GENERAL."),
  QUANTIZE_FORMAT("QuantizedInput", "quantize = %s on %s is not supported. Use Format.Q8_0."),
  QUANTIZE_WITH(
      "QuantizedInput",
      "quantize = Q8_0 on %s cannot be combined with %s. Remove one or the other."),
  QUANTIZE_AXES(
      "QuantizedInput",
      "quantize = Q8_0 on %s needs exactly one reduced axis, which both inputs have; here the"
          + " reduced axes are %s. Change the subscripts, or stage with as."),
  QUANTIZED_PARTNER(
      "QuantizedPartner",
      "%s cannot meet an input with quantize = Q8_0: %s. Change it, or drop quantize and stage"
          + " both inputs as floats."),

  // Sums and outputs
  ACCUMULATOR_OVERFLOW(
      "AccumulatorOverflow",
      "%1$s = %2$s lets a sum of %3$s reach %4$s; I32 ends at %5$s. Use %1$s <= %6$s or wrapSum ="
          + " true."),
  COSINE_OVERFLOW(
      "AccumulatorOverflow",
      "%1$s = %2$s lets the sums of a cosine of %3$s reach %4$s; I32 ends at %5$s. Use %1$s <="
          + " %6$s, or stage both inputs as F32."),
  NEEDS_WRAP_SUM(
      "NeedsWrapSum",
      "A sum of %s terms can overflow I32 within a few terms. Say wrapSum = true, or work in F32."),
  WIDE_COSINE(
      "NeedsWrapSum",
      "The sums of a cosine over %s can overflow I32, and a cosine cannot wrap. Stage or cast"
          + " both inputs to F32."),
  INTEGER_RESULT(
      "OutputType",
      "The sum is an I32, but %s is %s, and nothing converts implicitly. Use an integer output,"
          + " add a @Scale to an input, or stage the inputs as floats."),
  FLOAT_RESULT(
      "OutputType",
      "The result is an F32, but %s is %s, and nothing converts implicitly. Use a float output%s."),
  NEEDS_OVERFLOW(
      "NeedsOverflow",
      "%s may not fit %s, which holds %s to %s. Add overflow = %s to the @Out of %s."),
  OVERFLOW_MODE("OverflowMode", "overflow = %s on %s has no meaning for %s. Use %s."),
  EMPTY_CLAMP(
      "Clamp",
      "The clamp of %s, from %s to %s, holds no number. Make min at most max; relu sets min to 0."),
  INTEGER_CLAMP(
      "Clamp",
      "%s = %s on %s clamps an integer result. Use a whole number from -2147483648 to 2147483647."),
  INTEGER_BIAS(
      "BiasType",
      "The I32 bias %s is added to an integer sum, but this sum is an F32. Use a float bias."),
  FLOAT_BIAS(
      "BiasType",
      "The %s bias %s is added to a float result, but this result is an I32. Use an I32 bias, or"
          + " add a @Scale."),
  DISTANCE_AXES(
      "DistanceAxes",
      "A distance needs at least one reduced axis, and both inputs must have each one; %s does"
          + " not meet that. Write it like \"k,nk->n\"."),
  ROWS_AXIS(
      "RowsAxis",
      "@Rows lists positions along the first axis of %s, which must be in the output and not in"
          + " the other input. Reorder the subscripts, as in \"k,nk->n\"."),

  // Side operands and formats
  ZERO_POINT_OWNER(
      "ZeroPointType", "%s is %s, but only a 4-bit or 8-bit integer has a zero point. Remove %s."),
  MISSING_SCALE("MissingScale", "%1$s needs a scale: %2$s. Add a @Scale(\"%1$s\") parameter."),
  SECOND_SCALE(
      "SecondScale",
      "Of the two scales of %s, one must be per tensor, but %s and %s both have axes. Multiply"
          + " them into one beforehand."),
  BLOCK_LENGTH(
      "Block", "block = %s on %s is negative. Give the number of elements that share a value."),
  BLOCK_WITHOUT_AXES(
      "Block",
      "block = %s on %s runs along the last of its axes, and it has none. Add axes, such as axes"
          + " = \"nk\"."),
  BLOCK_MISMATCH(
      "Block",
      "%s has blocks of %s along %s, but %s has blocks of %s along %s. Give the sides of one"
          + " operand the same blocks."),
  COMPUTED_PRIMITIVE(
      "Computed",
      "%s is computed, but a primitive cannot be written to. Use an array, a MemorySegment or a"
          + " Tensor."),
  COMPUTED_DIVIDE(
      "Computed", "%s is computed, and a computed scale always multiplies. Remove divide = true."),
  COMPUTED_SECOND(
      "Computed",
      "The second scale %1$s is computed, but the first, %2$s, is given. Compute %2$s too, or"
          + " give both."),
  COMPUTED_ZERO_POINT(
      "Computed",
      "The zero point %1$s is computed together with a scale. Make %2$s computed, with the axes"
          + " and block of %1$s and a dtype other than E8M0."),
  GIVEN_ZERO_POINT(
      "Computed",
      "The zero point %1$s is given, but the scale %2$s is computed. Compute %1$s too, or give"
          + " both."),
  UNSIGNED_COMPUTED(
      "Computed",
      "%1$s is %2$s and has a computed scale, so negative values need a zero point. Add a"
          + " @ZeroPoint(value = \"%1$s\", computed = true), or use a signed type."),
  FORMAT_AXIS(
      "FormatLayout",
      "The blocks of %s (%s) run along its last axis, which must be summed over. Put a reduced"
          + " axis last, as in \"k,nk->n\"."),
  FORMAT_EXTENT(
      "FormatLayout",
      "%s = %s, but a row of %s (%s) holds whole blocks of %s. Use a multiple of that."),
  FORMAT_STRIDE(
      "FormatLayout",
      "The blocks of %s (%s) lie end to end along %s, so that axis takes no @Stride. Remove %s."),
  FORMAT_SCALE(
      "FormatLayout",
      "%s (%s) has its own block scales, so %s may neither have blocks nor vary along %s. Make it"
          + " per tensor or per row."),

  // Packed operands
  MISSING_PACK(
      "MissingPack",
      "No method of this interface makes the %1$s that %2$s takes. Add a @Pack(\"%2$s\") method"
          + " that returns it."),
  UNKNOWN_KERNEL(
      "UnknownKernel",
      "@Pack(%s) must name a @Contract method of this interface that takes a Packed. %s"),
  PACK_MISMATCH(
      "UnknownKernel",
      "%s returns %s, but no @Contract method named %s takes that as an @In. Use the same Packed"
          + " type in both."),
  SHARED_MARKER(
      "SharedMarker",
      "%s already belongs to %s; a marker ties one @Pack method to one kernel. Declare another"
          + " marker type for %s.");

  private final String tag;
  private final String template;

  Message(String tag, String template) {
    this.tag = tag;
    this.template = template;
  }

  public String tag() {
    return tag;
  }

  /** The text after the tag, as a format string. */
  public String template() {
    return template;
  }

  String text(Object... arguments) {
    return "[" + tag + "] " + String.format(Locale.ROOT, template, arguments);
  }
}
