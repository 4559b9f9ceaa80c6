/**
 * Checks the arguments of a call and runs it on one of three schedules: elementwise, streaming or
 * blocked. Nothing here knows how a dtype is encoded; generated loops do.
 *
 * <p>A {@link io.github.narrowcast.engine.Plan} describes a kernel and a {@link
 * io.github.narrowcast.engine.Frame} holds one call's arguments. The call is cut into tasks, and
 * each thread runs some with the scratch memory of its {@link io.github.narrowcast.engine.Worker}.
 *
 * <p>In a product, <em>w</em> is the input whose free axis, <em>n</em>, runs across vector lanes or
 * is streamed, and <em>x</em> is the other, with free axis <em>m</em>. Either may be the user's
 * first input. Both run along <em>k</em>.
 */
@NullMarked
package io.github.narrowcast.engine;

import org.jspecify.annotations.NullMarked;
