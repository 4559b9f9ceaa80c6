package io.github.narrowcast.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.github.icedland.iced.x86.CpuidFeature;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.dec.Decoder;
import com.github.icedland.iced.x86.fmt.fast.FastFormatter;
import com.github.icedland.iced.x86.fmt.fast.FastStringOutput;
import io.github.narrowcast.Format;
import io.github.narrowcast.tile.PanelLoops.Source;
import io.github.narrowcast.tile.RoundedLayout;
import io.github.narrowcast.tile.RowLayout;
import io.github.narrowcast.tile.Word;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Decodes every routine, which needs no processor that can run it. */
class EncodingTest {
  private static final Target VEX_VNNI = new Target(Level.AVX_VNNI, false, false);

  @Test
  void avx2NeedsNothingNewer() {
    assertEquals(Set.of(), featuresBeyondAvx2(new Target(Level.AVX2, false, false)));
  }

  @Test
  void avxVnniNeedsNoAvx512() {
    assertEquals(Set.of(CpuidFeature.AVX_VNNI), featuresBeyondAvx2(VEX_VNNI));
  }

  @Test
  void avx512NeedsOnlyWhatIsChecked() {
    assertEquals(
        Set.of(
            CpuidFeature.AVX512F,
            CpuidFeature.AVX512BW,
            CpuidFeature.AVX512VL,
            CpuidFeature.AVX512_VNNI),
        featuresBeyondAvx2(new Target(Level.AVX512_VNNI, true, false)));
  }

  /** So running either encoding tests the other. */
  @Test
  void bothEncodingsOfAvxVnniAreTheSameProgram() {
    List<Routine> vex = routines(VEX_VNNI);
    List<Routine> evex = routines(new Target(Level.AVX_VNNI, true, false));
    for (int i = 0; i < vex.size(); i++) {
      assertEquals(listing(evex.get(i)), listing(vex.get(i)));
    }
  }

  private static Set<Integer> featuresBeyondAvx2(Target target) {
    Set<Integer> features =
        routines(target).stream()
            .flatMap(routine -> decode(routine).stream())
            .flatMap(instruction -> IntStream.of(instruction.getCpuidFeatures()).boxed())
            .collect(Collectors.toCollection(HashSet::new));
    features.removeAll(
        Set.of(
            CpuidFeature.INTEL8086,
            CpuidFeature.X64,
            CpuidFeature.CMOV,
            CpuidFeature.SSE,
            CpuidFeature.AVX,
            CpuidFeature.AVX2,
            CpuidFeature.F16C,
            CpuidFeature.FMA));
    return features;
  }

  /** One line for each instruction; a jump names the line that it goes to. */
  private static List<String> listing(Routine routine) {
    List<Instruction> instructions = decode(routine);
    long[] addresses = instructions.stream().mapToLong(Instruction::getIP).toArray();
    FastFormatter formatter = new FastFormatter();
    List<String> lines = new ArrayList<>();
    for (Instruction instruction : instructions) {
      if (instruction.isJccNear() || instruction.isJmpNear()) {
        int line = Arrays.binarySearch(addresses, instruction.getNearBranchTarget());
        assertFalse(line < 0, "a jump into the middle of an instruction");
        lines.add("jump " + instruction.getConditionCode() + " to " + line);
      } else {
        FastStringOutput text = new FastStringOutput();
        formatter.format(instruction, text);
        lines.add(text.toString());
      }
    }
    return lines;
  }

  private static List<Instruction> decode(Routine routine) {
    byte[] bytes = routine.assemble();
    Decoder decoder = new Decoder(64, Arrays.copyOfRange(bytes, Assembler.ENTRY, bytes.length));
    decoder.setIP(Assembler.ENTRY);
    List<Instruction> instructions = new ArrayList<>();
    while (decoder.getIP() < bytes.length) {
      instructions.add(decoder.decode());
      assertFalse(instructions.getLast().isInvalid());
    }
    return instructions;
  }

  private static List<Routine> routines(Target target) {
    Loops loops = new Loops(target);
    List<NativeTile> tiles = new ArrayList<>();
    EnumSet.complementOf(EnumSet.of(Word.BF16_PAIRS)).forEach(word -> tiles.add(loops.tile(word)));
    ScaledTileTest.LAYOUTS.forEach(layout -> tiles.add(loops.scaledTile(layout)));
    List<Routine> routines = new ArrayList<>();
    for (Source source : Source.values()) {
      routines.addAll(List.of(loops.panelLoops(source).transposing));
      routines.add(loops.panelLoops(source).spreading);
      routines.add(loops.panelLoops(source).copying);
    }
    routines.add(loops.rounding.calls.routine());
    for (RoundedLayout layout : RoundingTest.LAYOUTS) {
      routines.add(loops.rounding(layout).calls.routine());
    }
    routines.add(loops.largestByte.routine);
    for (NativeTile tile : tiles) {
      for (int rows = 1; rows <= tile.rows(); rows++) {
        routines.add(tile.routine(rows, false));
        routines.add(tile.routine(rows, true));
        routines.add(tile.edge(1).routine(rows, true));
      }
    }
    List<RowLayout> layouts = new ArrayList<>(ByteRowsTest.layouts());
    layouts.addAll(ByteRowsTest.halfSpans());
    layouts.addAll(FloatRowsTest.layouts());
    layouts.addAll(ScaledRowsTest.layouts());
    layouts.addAll(IntRowsTest.LAYOUTS);
    layouts.addAll(SequentialRowsTest.LAYOUTS);
    for (Format format : Format.values()) {
      layouts.add(new RowLayout.Blocks(format));
      FloatRowsTest.METRICS.forEach(
          metric -> layouts.add(new RowLayout.FloatBlocks(format, metric)));
    }
    layouts.add(new RowLayout.Kept(false));
    layouts.add(new RowLayout.Kept(true));
    for (RowLayout layout : layouts) {
      for (NativeRowProducts products = loops.rowProducts(layout);
          products != null;
          products = products.keeping()) {
        routines.add(products.streaming.routine());
        for (RowRoutine routine : products.routines) {
          routines.add(routine.routine());
        }
      }
    }
    for (RowLayout.Bytes layout : ColumnProductsTest.layouts()) {
      for (NativeColumnProducts products = loops.columnProducts(layout);
          products != null;
          products = products.transposed()) {
        routines.add(products.single);
        routines.add(products.several);
      }
    }
    for (RowLayout.Ints layout : IntColumnsTest.LAYOUTS) {
      routines.add(loops.columnProducts(layout).single);
    }
    for (RowLayout.Floats layout : ColumnProductsTest.FLOATS) {
      routines.add(loops.columnProducts(layout).single);
      routines.add(loops.columnProducts(layout).scaledRows().single);
      routines.add(loops.columnProducts(layout).scaledColumns().single);
    }
    return routines;
  }
}
