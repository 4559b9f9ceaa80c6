package io.github.narrowcast.scalar;

import io.github.narrowcast.DType;
import io.github.narrowcast.Format;
import io.github.narrowcast.Storage;
import java.util.HashMap;
import java.util.Map;

/** Finds a class in the dtype and format tables. It goes by name, so it loads no other scalar. */
final class Storages {
  private static final Map<String, Storage> BY_CLASS_NAME = index(DType.values(), Format.values());

  private Storages() {}

  static Storage of(Class<? extends Storable> type) {
    Storage storage = BY_CLASS_NAME.get(type.getSimpleName());
    if (storage == null || !Storable.class.isAssignableFrom(type)) {
      throw new IllegalArgumentException(type.getName() + " is not a storable dtype or format");
    }
    return storage;
  }

  private static Map<String, Storage> index(Storage[]... tables) {
    Map<String, Storage> byName = new HashMap<>();
    for (Storage[] table : tables) {
      for (Storage storage : table) {
        byName.put(storage.typeName(), storage);
      }
    }
    return byName;
  }
}
