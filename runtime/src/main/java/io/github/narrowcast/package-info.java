/** The types that kernel declarations and their callers share. */
@NullMarked
package io.github.narrowcast;

import org.jspecify.annotations.NullMarked;
