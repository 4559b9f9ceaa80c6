/**
 * Small programs that use Narrowcast. To run one from the project's folder:
 *
 * <pre>mvn -q -pl samples -am process-classes -Dsample=Layer -Dfile=layer.safetensors</pre>
 */
@NullMarked
package io.github.narrowcast.samples;

import org.jspecify.annotations.NullMarked;
