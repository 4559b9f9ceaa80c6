package io.github.narrowcast.benchmarks;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A piece of work, with our way and the peers' ways to do it.
 *
 * @param name a path that starts with the feature, such as {@code product/bf16/512x1024x1024}
 * @param unit the unit of a rate
 * @param bytes what one call must read and write, or 0 if one core's limits do not apply
 * @param family the pairing whose other large shapes should run about as fast, if any
 */
record Case(
    String name,
    String unit,
    long bytes,
    Peak peak,
    @Nullable String family,
    Contender ours,
    List<Contender> peers) {

  /** A case that counts elements and is bound by memory alone. */
  static Case elementwise(String name, long bytes, Contender ours, List<Contender> peers) {
    return new Case(name, "Gelem/s", bytes, Peak.NONE, null, ours, peers);
  }

  /** The last part of the name. */
  String shape() {
    return name.substring(name.lastIndexOf('/') + 1);
  }

  /** The peers whose names start with {@code prefix}. */
  List<Contender> peers(String prefix) {
    return peers.stream().filter(peer -> peer.name().startsWith(prefix)).toList();
  }

  /** Our contender, to be timed beside another case. */
  List<Contender> asYardstick() {
    return List.of(ours.named(name));
  }

  /** Joins the parts of a name that are not empty. */
  static String path(Object... parts) {
    return Arrays.stream(parts)
        .map(part -> part.toString().toLowerCase(Locale.ROOT))
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining("/"));
  }
}
