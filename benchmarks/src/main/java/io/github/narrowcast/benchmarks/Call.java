package io.github.narrowcast.benchmarks;

/** One call that is ready to be timed, and the check that holds after it has run once. */
record Call(Runnable work, Check check) {
  void runAndVerify() {
    work.run();
    check.verify();
  }
}
