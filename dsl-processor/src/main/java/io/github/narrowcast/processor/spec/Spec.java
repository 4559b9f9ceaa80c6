package io.github.narrowcast.processor.spec;

import io.github.narrowcast.Profile;
import java.util.List;

/** A kernel interface, with its own and its inherited abstract methods. */
public record Spec(Profile profile, List<Method> methods) {}
