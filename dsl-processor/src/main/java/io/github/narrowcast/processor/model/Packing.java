package io.github.narrowcast.processor.model;

/**
 * A pack method.
 *
 * @param source the operand as this method takes it, with the axes that it has in {@code target}
 * @param target the kernel that takes the result. Its packed input has the storage and staging of
 *     {@code source}, and the side operands of {@code source} as {@link Carrier#PACKED} buffers.
 */
public record Packing(String name, Extents extents, Input source, Product target)
    implements Kernel {}
