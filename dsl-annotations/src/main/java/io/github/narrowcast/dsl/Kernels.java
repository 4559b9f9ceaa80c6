package io.github.narrowcast.dsl;

import io.github.narrowcast.Profile;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an interface whose abstract methods are kernels. The processor writes a thread-safe class
 * beside it, named after it with {@code Impl} appended ({@code Outer_InnerImpl} when nested), with
 * a constructor that takes nothing and one that takes {@link io.github.narrowcast.Threads}.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface Kernels {
  /** {@return the contractions that the interface may declare} */
  Profile profile() default Profile.GENERAL;
}
