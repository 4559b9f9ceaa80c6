package io.github.narrowcast.engine;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Storage;
import io.github.narrowcast.spi.ColumnLoop;
import io.github.narrowcast.spi.Convert;
import io.github.narrowcast.spi.Rescale;
import io.github.narrowcast.spi.Role;
import io.github.narrowcast.spi.RowLoop;
import io.github.narrowcast.spi.Trait;
import io.github.narrowcast.spi.Unpack;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a kernel declares about one operand. Fields change only while its plan is being built. */
final class Slot {
  final Role role;
  final String name;
  final Storage storage;
  final @Nullable Format format;

  /** The type of a stored element; U8, the type of its bytes, for a block format. */
  final DType dtype;

  final Class<?> arrayClass;

  /** The kernel's number for each axis, outermost first; unused if {@link #anyShape}. */
  final int[] axes;

  final int axisMask;
  final boolean anyShape;
  final boolean divides;
  final boolean computed;
  final boolean packed;
  final boolean listed;
  final boolean quantized;
  final boolean scaledFirst;
  final boolean decoded;
  final boolean intRuns;
  final boolean accumulates;
  final boolean written;

  /** The axis along which a side operand holds one value per {@link #block} elements. */
  int blockAxis = Axes.ABSENT;

  int block = 1;

  /** The axis whose positions come from a list of rows. */
  int listedAxis = Axes.ABSENT;

  /** Rows of an array or segment are padded to a multiple of this many elements. */
  int rowGranule = 1;

  @Nullable Convert reader;
  @Nullable Convert writer;
  @Nullable Rescale rescale;
  @Nullable Unpack unpack;
  @Nullable RowLoop rows;
  @Nullable ColumnLoop columns;

  Slot(Role role, String name, Storage storage, int[] axes, boolean anyShape, List<Trait> traits) {
    this.role = role;
    this.name = name;
    this.storage = storage;
    this.format = storage instanceof Format blocks ? blocks : null;
    this.dtype = storage instanceof DType stored ? stored : DType.U8;
    this.arrayClass = storage.carrier().arrayType();
    this.axes = axes;
    this.axisMask = Axes.mask(axes);
    this.anyShape = anyShape;
    this.divides = traits.contains(Trait.DIVIDES);
    this.computed = traits.contains(Trait.COMPUTED);
    this.packed = traits.contains(Trait.PACKED);
    this.listed = traits.contains(Trait.LISTED);
    this.quantized = traits.contains(Trait.QUANTIZED);
    this.scaledFirst = traits.contains(Trait.SCALED_FIRST);
    this.decoded = traits.contains(Trait.DECODED);
    this.intRuns = traits.contains(Trait.INT_RUNS);
    this.accumulates = traits.contains(Trait.ACCUMULATES);
    this.written = role == Role.Y || computed;
  }

  /** The input or output that a role belongs to. */
  static Role owner(Role role) {
    return role.compareTo(Role.B) < 0 ? Role.A : role.compareTo(Role.Y) < 0 ? Role.B : Role.Y;
  }

  static Role zeroOf(Role owner) {
    return owner == Role.A ? Role.A_ZERO : owner == Role.B ? Role.B_ZERO : Role.Y_ZERO;
  }

  static Role scaleOf(Role owner) {
    return owner == Role.A ? Role.A_SCALE : owner == Role.B ? Role.B_SCALE : Role.Y_SCALE;
  }

  static Role factorOf(Role owner) {
    return owner == Role.A ? Role.A_FACTOR : owner == Role.B ? Role.B_FACTOR : Role.Y_FACTOR;
  }

  boolean isNibbles() {
    return dtype.bits() == 4;
  }
}
