package io.github.narrowcast.toolkit;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads a sharded checkpoint: an index whose {@code weight_map} gives each tensor's file. */
final class ShardIndex {
  private final MappedFile index;
  private final Map<String, Path> shardOfTensor = new LinkedHashMap<>();
  private final Map<String, Object> metadata = new LinkedHashMap<>();
  private boolean hasWeightMap;

  private ShardIndex(MappedFile index) {
    this.index = index;
  }

  static Contents read(MappedFile index, Arena arena) throws IOException {
    ShardIndex reader = new ShardIndex(index);
    JsonHeader.read(index, 0, index.size(), reader::member);
    if (!reader.hasWeightMap) {
      throw index.error("is not the index of a sharded checkpoint: it has no weight_map");
    }
    index.limit(FileLimit.SHARDS, reader.shardOfTensor.values().stream().distinct().count());
    return reader.gather(arena);
  }

  private void member(String key, JsonHeader value) throws IOException {
    if (key.equals("weight_map")) {
      hasWeightMap = true;
      value.object(
          key,
          (tensor, shard) ->
              shardOfTensor.put(tensor, resolve(shard.string("the shard of '" + tensor + "'"))));
    } else if (key.equals("metadata") && !value.isNull()) {
      value.object(key, this::metadataMember);
    } else {
      value.skip();
    }
  }

  private void metadataMember(String key, JsonHeader value) throws IOException {
    if (value.isScalar() && !value.isNull()) {
      metadata.put(key, value.text());
    } else {
      value.skip();
    }
  }

  /** Judges the name alone: download caches link each shard to a blob in another folder. */
  private Path resolve(String shard) throws ModelFileException {
    Path relative;
    try {
      relative = index.path().getFileSystem().getPath(shard).normalize();
    } catch (InvalidPathException e) {
      throw index.error("shard '" + shard + "' is not a file name: " + e.getReason());
    }
    if (relative.getRoot() != null || relative.startsWith("..") || relative.toString().isEmpty()) {
      throw index.error("shard '" + shard + "' is not inside the folder of the index");
    }
    return index.path().resolveSibling(relative);
  }

  private Contents gather(Arena arena) throws IOException {
    Map<Path, Contents> shards = new HashMap<>();
    Map<String, TensorInfo> tensors = new LinkedHashMap<>();
    for (Map.Entry<String, Path> entry : shardOfTensor.entrySet()) {
      String name = entry.getKey();
      Path path = entry.getValue();
      Contents shard = shards.get(path);
      if (shard == null) {
        shard = readShard(path, arena);
        shards.put(path, shard);
        shard.metadata().forEach(metadata::putIfAbsent);
      }
      TensorInfo info = shard.tensors().get(name);
      if (info == null) {
        throw index.error("puts tensor '" + name + "' in " + path + ", which does not have it");
      }
      tensors.put(name, info);
    }
    return new Contents(tensors, metadata);
  }

  private Contents readShard(Path path, Arena arena) throws IOException {
    try {
      return SafetensorsReader.read(MappedFile.map(path, arena));
    } catch (NoSuchFileException e) {
      throw index.error("its shard " + path + " is missing");
    }
  }
}
