package io.github.narrowcast.processor.model;

import java.util.Map;

/**
 * The extents that do not come from a tensor, a packed operand or a list of rows.
 *
 * @param fixed those known at compile time
 * @param parameters the parameter of each axis that has one
 */
public record Extents(Map<Character, Long> fixed, Map<Character, String> parameters) {}
