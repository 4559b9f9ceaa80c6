package io.github.narrowcast.processor.write;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeSpec;
import io.github.narrowcast.processor.plan.LoopPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Names the classes nested in one generated class, and writes each distinct loop once. */
final class Nested {
  private final ClassName owner;
  private final Vocabulary vocabulary;

  /** In lower case, since class files may land on a file system that ignores case. */
  private final Set<String> taken = new HashSet<>();

  private final Map<String, Integer> uses = new HashMap<>();
  private final Map<LoopPlan, ClassName> loops = new HashMap<>();
  private final List<TypeSpec> loopTypes = new ArrayList<>();

  Nested(ClassName owner, Vocabulary vocabulary, Set<String> reserved) {
    this.owner = owner;
    this.vocabulary = vocabulary;
    reserved.forEach(name -> taken.add(name.toLowerCase(Locale.ROOT)));
  }

  ClassName allocate(String wanted) {
    String name;
    do {
      int use = uses.merge(wanted, 1, Integer::sum);
      name =
          use == 1
              ? wanted
              : wanted
                  + (Character.isDigit(wanted.charAt(wanted.length() - 1)) ? "Variant" : "")
                  + use;
    } while (!taken.add(name.toLowerCase(Locale.ROOT)));
    return owner.nestedClass(name);
  }

  ClassName loop(LoopPlan plan) {
    return loops.computeIfAbsent(plan, this::write);
  }

  private ClassName write(LoopPlan plan) {
    LoopClass loop =
        switch (plan) {
          case LoopPlan.Convert convert -> new ConvertClass(vocabulary, convert);
          case LoopPlan.Rescale rescale -> new RescaleClass(vocabulary, rescale);
          case LoopPlan.Unpack unpack ->
              unpack.format().blockLength() > 32
                  ? new BlockDotsClass(vocabulary, unpack)
                  : new UnpackClass(vocabulary, unpack);
          case LoopPlan.Rows rows -> new RowsClass(vocabulary, rows);
          case LoopPlan.BlockRows rows -> new BlockRowsClass(vocabulary, rows);
          case LoopPlan.GroupRows rows -> new GroupRowsClass(vocabulary, rows);
          case LoopPlan.Dot dot -> new DotClass(vocabulary, dot);
          case LoopPlan.Columns columns -> new ColumnsClass(vocabulary, columns);
          case LoopPlan.Epilogue epilogue -> new EpilogueClass(vocabulary, epilogue);
        };
    ClassName name = allocate(loop.name());
    loopTypes.add(loop.build(name.simpleName()));
    return name;
  }

  List<TypeSpec> loopTypes() {
    return loopTypes;
  }
}
