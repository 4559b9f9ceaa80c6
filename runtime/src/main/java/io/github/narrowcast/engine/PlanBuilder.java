package io.github.narrowcast.engine;

import io.github.narrowcast.Metric;
import io.github.narrowcast.Storage;
import io.github.narrowcast.spi.ColumnLoop;
import io.github.narrowcast.spi.Convert;
import io.github.narrowcast.spi.Epilogue;
import io.github.narrowcast.spi.Kernel;
import io.github.narrowcast.spi.Loop;
import io.github.narrowcast.spi.Rescale;
import io.github.narrowcast.spi.Role;
import io.github.narrowcast.spi.RowLoop;
import io.github.narrowcast.spi.Trait;
import io.github.narrowcast.spi.Unpack;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Collects what generated code declares. Axes are numbered as they are first named. */
public final class PlanBuilder implements Kernel.Builder {
  final String name;
  final StringBuilder letters = new StringBuilder();
  final Map<Role, Slot> slots = new EnumMap<>(Role.class);
  @Nullable Epilogue epilogue;
  @Nullable Metric metric;
  boolean integerSum;
  boolean sequential;
  long safeDepth = Long.MAX_VALUE;

  /** Starts the description of the kernel of this name. */
  public PlanBuilder(String name) {
    this.name = name;
  }

  @Override
  public PlanBuilder operand(
      Role role, String operand, Storage storage, String axes, Trait... traits) {
    boolean anyShape = axes.equals("*");
    int[] numbers = new int[anyShape ? 0 : axes.length()];
    for (int i = 0; i < numbers.length; i++) {
      String letter = axes.substring(i, i + 1);
      if (letters.indexOf(letter) < 0) {
        letters.append(letter);
      }
      numbers[i] = letters.indexOf(letter);
    }
    Slot slot = new Slot(role, operand, storage, numbers, anyShape, List.of(traits));
    slots.put(role, slot);
    Slot owner = slot(Slot.owner(role));
    if (owner.listed && Axes.has(slot.axisMask, owner.axes[0])) {
      slot.listedAxis = owner.axes[0];
    }
    return this;
  }

  @Override
  public PlanBuilder blocks(Role role, int length) {
    Slot side = slot(role);
    side.block = length;
    side.blockAxis = side.axes[side.axes.length - 1];
    side.rowGranule = side.isNibbles() ? 2 : 1;
    Slot owner = slot(Slot.owner(role));
    boolean scale = role != Slot.zeroOf(owner.role);
    if (scale && owner.axes[owner.axes.length - 1] == side.blockAxis) {
      owner.rowGranule = length;
    }
    return this;
  }

  @Override
  public PlanBuilder reader(Role role, Convert loop) {
    slot(role).reader = loop;
    return this;
  }

  @Override
  public PlanBuilder writer(Role role, Convert loop) {
    slot(role).writer = loop;
    return this;
  }

  @Override
  @SuppressWarnings("IfChainToSwitch") // Linking a pattern switch would slow the first call.
  public PlanBuilder loop(Role role, Loop loop) {
    if (loop instanceof Unpack unpack) {
      slot(role).unpack = unpack;
    } else if (loop instanceof Rescale rescale) {
      slot(role).rescale = rescale;
    } else if (loop instanceof RowLoop rows) {
      slot(role).rows = rows;
    } else if (loop instanceof ColumnLoop columns) {
      slot(role).columns = columns;
    } else {
      epilogue = (Epilogue) loop;
    }
    return this;
  }

  @Override
  public PlanBuilder integerSum(long depth) {
    integerSum = true;
    safeDepth = depth;
    return this;
  }

  @Override
  public PlanBuilder sequential() {
    sequential = true;
    return this;
  }

  @Override
  public PlanBuilder metric(Metric measure) {
    metric = measure;
    return this;
  }

  @Override
  public Kernel build() {
    return new Plan(this);
  }

  Slot slot(Role role) {
    return Objects.requireNonNull(slots.get(role));
  }
}
