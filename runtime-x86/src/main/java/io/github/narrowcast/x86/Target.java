package io.github.narrowcast.x86;

/**
 * The instructions that a routine may use.
 *
 * @param evexVnni whether {@code vpdpbusd} takes its AVX-512 encoding, which also has a 256-bit
 *     form that stands in for AVX-VNNI on processors that lack it
 * @param fetchesNear whether distant memory is fetched into the first-level cache. On Zen 5 that is
 *     as fast, and a hint for the second level slows a loop whose rows are cached by up to a third.
 *     On Zen 4 only such hints reach the bandwidth of memory.
 */
record Target(Level level, boolean evexVnni, boolean fetchesNear) {
  /** The same processor, kept to AVX2. */
  Target narrowed() {
    return new Target(Level.AVX2, false, fetchesNear);
  }

  /** Whether there are 32 registers of 512 bits, rather than 16 of 256. */
  boolean isWide() {
    return level.atLeast(Level.AVX512_VNNI);
  }

  boolean hasVnni() {
    return level.atLeast(Level.AVX_VNNI);
  }

  int vectorBytes() {
    return isWide() ? 64 : 32;
  }

  int vectorWords() {
    return vectorBytes() / Integer.BYTES;
  }

  @Override
  public String toString() {
    return level == Level.AVX_VNNI && evexVnni ? "avx-vnni (EVEX-encoded)" : level.toString();
  }
}
