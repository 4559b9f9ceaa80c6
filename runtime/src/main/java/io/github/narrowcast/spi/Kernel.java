package io.github.narrowcast.spi;

import io.github.narrowcast.Metric;
import io.github.narrowcast.Storage;

/** The immutable description of one kernel. */
public interface Kernel {
  /** {@return a call to bind arguments to, run and close, all on this thread} */
  Call open();

  /** Collects a description. A kernel with a second input is a product, and otherwise converts. */
  interface Builder {
    /**
     * Declares an operand.
     *
     * @param role its part
     * @param name the name that error messages use
     * @param storage how it is stored
     * @param axes its subscripts, or {@code "*"} to take the shape of a tensor argument
     * @param traits what else is true of it
     * @return this
     */
    Builder operand(Role role, String name, Storage storage, String axes, Trait... traits);

    /**
     * Makes a side operand hold one value per block of its last axis.
     *
     * @param role a declared operand
     * @param length the elements in a block
     * @return this
     */
    Builder blocks(Role role, int length);

    /**
     * Supplies the loop that turns an operand into runs, or a cast's input into its output. F32
     * needs none.
     *
     * @param role a declared operand
     * @param loop the conversion
     * @return this
     */
    Builder reader(Role role, Convert loop);

    /**
     * Supplies the loop that turns runs into an operand. F32 needs none.
     *
     * @param role a declared operand
     * @param loop the conversion
     * @return this
     */
    Builder writer(Role role, Convert loop);

    /**
     * Supplies an input's {@link Unpack}, the {@link RowLoop} or {@link ColumnLoop} that streams
     * it, or the output's {@link Epilogue}.
     *
     * @param role a declared operand
     * @param loop the loop
     * @return this
     */
    Builder loop(Role role, Loop loop);

    /**
     * Makes the sum an i32.
     *
     * @param safeDepth the most terms that it may have
     * @return this
     */
    Builder integerSum(long safeDepth);

    /** {@return this, with float sums taken term by term} */
    Builder sequential();

    /**
     * Makes the product a distance.
     *
     * @param metric which one
     * @return this
     */
    Builder metric(Metric metric);

    /** {@return the finished description} */
    Kernel build();
  }
}
