package io.gangway;

import io.gangway.internal.core.Handle;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The values kept on one communicator, datatype or window. They are Java objects, which native code
 * does not see. Any thread may use them.
 */
public final class Attributes {
  private record Entry<T>(AttributeKey<T> key, T value) {
    void delete() {
      key.delete.accept(value);
    }

    void copyTo(Attributes other) {
      T copy = key.copy.apply(value);
      if (copy != null) {
        other.set(key, copy);
      }
    }
  }

  private final Handle owner;

  /** In the order in which they were set. Never locked during a callback. */
  private final Map<AttributeKey<?>, Entry<?>> entries =
      Collections.synchronizedMap(new LinkedHashMap<>());

  Attributes(Handle owner) {
    this.owner = owner;
  }

  /** The key's value, if it has one ({@code MPI_Comm_get_attr}). */
  @SuppressWarnings("unchecked") // An entry's value has its key's type.
  public <T> Optional<T> get(AttributeKey<T> key) {
    owner.live("Attributes.get");
    return Optional.ofNullable((Entry<T>) entries.get(key)).map(Entry::value);
  }

  /** Sets the key's value, and deletes its old one ({@code MPI_Comm_set_attr}). */
  public <T> void set(AttributeKey<T> key, T value) {
    owner.live("Attributes.set");
    replace(key, new Entry<>(Objects.requireNonNull(key), Objects.requireNonNull(value)));
  }

  /** Deletes the key's value, and tells whether it had one ({@code MPI_Comm_delete_attr}). */
  public boolean remove(AttributeKey<?> key) {
    owner.live("Attributes.remove");
    return replace(key, null);
  }

  /**
   * Runs the copy callbacks for a duplicate. If one throws, this deletes the copies and frees the
   * duplicate. Do not hold the gate.
   */
  void copyTo(Attributes duplicate, Runnable free) {
    try {
      List.copyOf(entries.values()).forEach(entry -> entry.copyTo(duplicate));
    } catch (RuntimeException e) {
      duplicate.deleteAllThen(free);
      throw e;
    }
  }

  /** Takes over values that were copied before their owner existed. No callback runs. */
  void takeOver(Attributes copied) {
    entries.putAll(copied.entries);
  }

  /**
   * Deletes every value, newest first, and then frees the owner, whatever the callbacks throw. Do
   * not hold the gate.
   */
  void deleteAllThen(Runnable free) {
    RuntimeException failure = null;
    try {
      List<Entry<?>> all = List.copyOf(entries.values());
      for (int i = all.size() - 1; i >= 0; i--) {
        try {
          replace(all.get(i).key(), null);
        } catch (RuntimeException e) {
          failure = failure == null ? e : failure;
        }
      }
    } finally {
      free.run();
    }
    if (failure != null) {
      throw failure;
    }
  }

  private boolean replace(AttributeKey<?> key, @Nullable Entry<?> entry) {
    Entry<?> old;
    synchronized (entries) {
      old = entries.remove(key);
      if (entry != null) {
        entries.put(key, entry);
      }
    }
    if (old != null) {
      old.delete();
    }
    return old != null;
  }
}
