package io.github.narrowcast.processor.model;

/**
 * A cast, a quantization (the output has scales or a format) or a dequantization (the input has).
 */
public record Conversion(String name, Extents extents, Input input, Output output)
    implements Kernel {}
