package io.github.narrowcast.toolkit;

import static io.github.narrowcast.toolkit.FileBytes.assertRefused;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShardIndexTest {
  @TempDir Path root;
  private Path model;

  @BeforeEach
  void writeShards() throws IOException {
    model = Files.createDirectory(root.resolve("model"));
    shard(model.resolve("one.safetensors"), "a", 1);
    shard(Files.createDirectory(model.resolve("more")).resolve("two.safetensors"), "b", 2);
    shard(root.resolve("outside"), "a", 3);
  }

  private static void shard(Path path, String name, float value) throws IOException {
    FileBytes.safetensors(
            "{`__metadata__`: {`format`: `pt`}, `"
                + name
                + "`: {`dtype`: `F32`, `shape`: [], `data_offsets`: [0, 4]}}")
        .f32(value)
        .writeTo(path);
  }

  private Path index(String json) throws IOException {
    return Files.writeString(model.resolve("model.safetensors.index.json"), json.replace('`', '"'));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\uFEFF"})
  void joinsTheShards(String byteOrderMark) throws IOException {
    String json =
        """
        {`metadata`: {`total_size`: 8, `nested`: {`x`: 1}},\r
         `weight_map`: {`b`: `more/two.safetensors`, `a`: `./one.safetensors`}}\r
        """;
    try (ModelFile file = Safetensors.open(index(byteOrderMark + json))) {
      assertEquals(List.of("b", "a"), List.copyOf(file.names()));
      assertEquals(1, file.tensor("a").getFloat());
      assertEquals(2, file.tensor("b").getFloat());
      assertEquals(Map.of("total_size", "8", "format", "pt"), file.metadata());
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "making a link needs a privilege")
  void followsTheLinksOfADownloadCache() throws IOException {
    Path index = index("{`weight_map`: {`a`: `linked.safetensors`}}");
    Files.move(index, root.resolve("blob"));
    Files.createSymbolicLink(index, Path.of("../blob"));
    Files.createSymbolicLink(model.resolve("linked.safetensors"), Path.of("../outside"));
    try (ModelFile file = ModelFile.open(index)) {
      assertEquals(3, file.tensor("a").getFloat());
    }
  }

  @Test
  void keepsShardNamesInsideTheFolder() throws IOException {
    String absolute = root.resolve("outside").toString().replace('\\', '/');
    for (String shard : List.of("../outside", "more/../../outside", absolute, "", ".")) {
      assertRefused(index("{`weight_map`: {`a`: `" + shard + "`}}"), "is not inside the folder");
    }
    assertRefused(index("{`weight_map`: {`a`: `x\\u0000`}}"), "is not a file name");
  }

  @Test
  void refusesAnIndexThatDoesNotMatchItsShards() throws IOException {
    assertRefused(index("{`weight_map`: {`a`: `three`}}"), "three is missing");
    assertRefused(index("{`weight_map`: {`b`: `one.safetensors`}}"), "which does not have it");
    assertRefused(index("{`weight_map`: {`a`: 1}}"), "the shard of 'a' is not a string");
    assertRefused(index("{`hidden_size`: 384}"), "it has no weight_map");
  }

  @Test
  void namesTheShardThatIsBroken() throws IOException {
    Path shard = Files.writeString(model.resolve("one.safetensors"), "version https://git-lfs");
    Path index = index("{`weight_map`: {`a`: `one.safetensors`}}");
    assertEquals(
        shard.toString(),
        assertThrows(ModelFileException.class, () -> Safetensors.open(index)).getFile());
  }

  @Test
  void countsShardsBeforeOpeningAny() throws IOException {
    String map =
        IntStream.rangeClosed(0, 10_000)
            .mapToObj(i -> "`" + i + "`:`" + i + "`")
            .collect(joining(","));
    assertRefused(index("{`weight_map`: {" + map + "}}"), "10001 shards exceed the limit of 10000");
  }
}
