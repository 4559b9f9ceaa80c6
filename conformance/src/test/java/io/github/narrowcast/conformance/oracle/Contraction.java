package io.github.narrowcast.conformance.oracle;

import static io.github.narrowcast.DType.E8M0;
import static io.github.narrowcast.DType.F32;
import static io.github.narrowcast.DType.F4E2M1;
import static io.github.narrowcast.DType.F8E4M3;
import static io.github.narrowcast.DType.I32;
import static io.github.narrowcast.DType.I4;
import static io.github.narrowcast.DType.I8;
import static io.github.narrowcast.DType.U4;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.narrowcast.DType;
import io.github.narrowcast.Order;
import io.github.narrowcast.conformance.reference.Bits;
import io.github.narrowcast.conformance.spec.Carrier;
import io.github.narrowcast.conformance.spec.Extents;
import io.github.narrowcast.conformance.spec.Input;
import io.github.narrowcast.conformance.spec.Input.Use;
import io.github.narrowcast.conformance.spec.Output;
import io.github.narrowcast.conformance.spec.Product;
import io.github.narrowcast.conformance.spec.Side;
import io.github.narrowcast.conformance.spec.Slot;
import io.github.narrowcast.toolkit.ModelFile;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One of the oracle's contractions, as the spec that a user would write and its arguments. The
 * weights are read where the file is mapped, or packed from an array.
 */
final class Contraction {
  private final JsonNode entry;
  private final ModelFile file;
  private final boolean packed;
  private final String[] subscripts;
  private final Map<String, Object> arguments = new HashMap<>();
  private final Product spec;

  /** The result goes to {@code narrowed} if that is not null. */
  Contraction(JsonNode entry, ModelFile file, boolean packed, DType narrowed) {
    this.entry = entry;
    this.file = file;
    this.packed = packed;
    this.subscripts = entry.get("einsum").asText().split(",|->", -1);
    entry.get("axes").forEachEntry((axis, extent) -> arguments.put(axis, extent.asInt()));
    Extents extents =
        new Extents(arguments.keySet().stream().sorted().collect(Collectors.joining()));
    Input a = input("a", subscripts[0], "m");
    Input b = input("b", subscripts[1], "n");
    boolean wraps = entry.path("wraps").asBoolean();
    spec = new Product(null, a, b, output(a, narrowed), extents, wraps, Order.ANY);
  }

  Product spec() {
    return spec;
  }

  Map<String, Object> arguments() {
    return arguments;
  }

  int results() {
    return subscripts[2]
        .chars()
        .map(axis -> (int) arguments.get(Character.toString(axis)))
        .reduce(1, Math::multiplyExact);
  }

  private Input input(String name, String axes, String free) {
    boolean weights = name.equals("b");
    DType type = Vectors.dtype(entry.get(name));
    DType partner = Vectors.dtype(entry.get("a"));
    DType as = type == F4E2M1 && partner == F4E2M1 ? F8E4M3 : null;
    if (as == null && (type == F4E2M1 || type == U4)) {
      as = partner;
    }
    String tensor =
        firstPresent(
            weights
                ? List.of("b_packed", "b", "b_blocks", "weight", "weight_packed")
                : List.of("a_packed", "a"));
    Slot slot =
        new Slot(
            weights ? "w" : "x", type, weights == packed ? Carrier.ARRAY : Carrier.SEGMENT, axes);
    bind(slot, file.bytes(tensor));
    Side zero = type == U4 ? blockZeroPoint() : side(name + "_zero_point", type, free);
    Use use = weights && packed ? Use.PACKED : Use.WHOLE;
    return new Input(slot, zero, scales(name, free), as, false, use);
  }

  private List<Side> scales(String name, String free) {
    List<Side> scales = new ArrayList<>();
    if (has(name + "_scale")) {
      scales.add(side(name + "_scale", F32, free));
    } else if (has(name + "_scales")) {
      scales.add(blocks(name + "_scales", E8M0, free));
    } else if (name.equals("b") && has("scales")) {
      scales.add(blocks("scales", F32, free));
    } else if (name.equals("b") && has("weight_scale")) {
      scales.add(blocks("weight_scale", F8E4M3, free));
      boolean divide = has("weight_global_scale");
      Slot second = side(divide ? "weight_global_scale" : "weight_scale_2", F32, "").slot();
      scales.add(new Side(second, 1, divide, false));
    }
    return scales;
  }

  /** MatMulNBits centres its codes on 8 unless it has zero points. */
  private Side blockZeroPoint() {
    if (has("zero_points")) {
      return blocks("zero_points", U4, "n");
    }
    arguments.put("eight", 8);
    return new Side(new Slot("eight", U4, Carrier.PRIMITIVE, ""), 1);
  }

  private Output output(Input a, DType narrowed) {
    boolean requantized = has("y_scale");
    DType type = requantized ? a.slot().dtype() : a.isStagedAsInteger() ? I32 : F32;
    Slot slot = new Slot("y", narrowed == null ? type : narrowed, Carrier.ARRAY, subscripts[2]);
    bind(slot, Bits.allocate(slot.dtype(), results()).fill((byte) 0x55));
    return new Output(slot, side("y_zero_point", type, ""), scales("y", ""), null);
  }

  private Side blocks(String tensor, DType type, String free) {
    Slot slot = new Slot(tensor, type, Carrier.SEGMENT, free + "k");
    bind(slot, file.bytes(tensor));
    return new Side(slot, entry.get("block_size").asInt());
  }

  /** A primitive or a side along one axis, or null if the file has no such tensor. */
  private Side side(String tensor, DType type, String axis) {
    if (!has(tensor)) {
      return null;
    }
    // The file gives an I4 zero point a whole byte.
    DType stored = type == I4 ? I8 : type;
    MemorySegment bytes = file.bytes(tensor);
    long count = stored.length(bytes.byteSize());
    if (count == 1) {
      double value = Bits.value(stored, bytes, 0);
      arguments.put(tensor, type.isInteger() ? (Object) (int) value : (Object) (float) value);
      return new Side(new Slot(tensor, type, Carrier.PRIMITIVE, ""), 1);
    }
    MemorySegment codes = Bits.allocate(type, count);
    for (int i = 0; i < count; i++) {
      Bits.set(type, codes, i, Bits.get(stored, bytes, i) & (-1 >>> (32 - type.bits())));
    }
    Slot slot = new Slot(tensor, type, Carrier.ARRAY, axis);
    bind(slot, codes);
    return new Side(slot, 1);
  }

  private void bind(Slot slot, MemorySegment bytes) {
    arguments.put(
        slot.name(), slot.carrier() == Carrier.ARRAY ? Bits.toArray(slot.dtype(), bytes) : bytes);
  }

  private String firstPresent(List<String> tensors) {
    return tensors.stream().filter(this::has).findFirst().orElseThrow();
  }

  private boolean has(String tensor) {
    return file.names().contains(tensor);
  }
}
