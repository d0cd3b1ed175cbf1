package mpi;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hints as pairs of strings: {@code MPI_Info}. */
public final class Info implements Freeable, Cloneable {
  private @Nullable Supplier<Map<String, String>> source;
  private @Nullable Map<String, String> pairs;

  /** Makes an empty set of hints: {@code MPI_Info_create}. */
  public Info() throws MPIException {
    this(Map::of);
    Job.requireRunning();
  }

  /** The source is asked on first use; without one, this is {@code MPI_INFO_NULL}. */
  Info(@Nullable Supplier<Map<String, String>> source) {
    this.source = source;
  }

  static Info of(Map<String, String> hints) {
    return new Info(() -> hints);
  }

  static Map<String, String> hints(@Nullable Info info) {
    return info == null || info.isNull() ? Map.of() : info.use(LinkedHashMap::new);
  }

  /** Adds a hint or replaces its value: {@code MPI_Info_set}. */
  public void set(String key, String value) throws MPIException {
    Guard.WORLD.run(
        () -> {
          requireFits(key, 1, MPI.MAX_INFO_KEY, ErrorClass.INFO_KEY);
          requireFits(value, 0, MPI.MAX_INFO_VAL, ErrorClass.INFO_VALUE);
          use(map -> Optional.ofNullable(map.put(key, value)));
        });
  }

  /** Returns a hint's value, or null if there is none: {@code MPI_Info_get}. */
  public @Nullable String get(String key) throws MPIException {
    return Guard.WORLD.get(() -> use(map -> Optional.ofNullable(map.get(key)))).orElse(null);
  }

  /** Removes a hint, which must be there: {@code MPI_Info_delete}. */
  public void delete(String key) throws MPIException {
    Guard.WORLD.run(
        () -> {
          if (!use(map -> map.keySet().remove(key))) {
            throw new MpiException(
                "MPI_Info_delete", ErrorClass.INFO_NO_KEY, "there is no key \"" + key + "\"");
          }
        });
  }

  /** Returns the number of hints: {@code MPI_Info_get_nkeys}. */
  public int size() throws MPIException {
    return Guard.WORLD.get(() -> use(Map::size));
  }

  /** Returns the key of hint {@code i}, counting from 0: {@code MPI_Info_get_nthkey}. */
  public String getKey(int i) throws MPIException {
    return Guard.WORLD.get(
        () -> {
          List<String> keys = use(map -> List.copyOf(map.keySet()));
          if (i < 0 || i >= keys.size()) {
            throw new MpiException(
                "MPI_Info_get_nthkey",
                ErrorClass.ARGUMENT,
                "there is no key " + i + " among " + keys.size());
          }
          return keys.get(i);
        });
  }

  /** Does what {@link #dup} does. */
  @Override
  public Info clone() {
    return Copies.unchecked(this::dup);
  }

  /** Returns an independent copy: {@code MPI_Info_dup}. */
  public Info dup() throws MPIException {
    return Guard.WORLD.get(() -> of(use(LinkedHashMap::new)));
  }

  /** Makes this object null: {@code MPI_Info_free}. */
  @Override
  public void free() throws MPIException {
    Guard.WORLD.run(
        () ->
            use(
                unused -> {
                  source = null;
                  return this;
                }));
  }

  /** Tells whether this is {@code MPI_INFO_NULL}. */
  public boolean isNull() {
    return source == null;
  }

  private synchronized <R> R use(Function<Map<String, String>, R> action) {
    if (source == null) {
      throw Guard.isNull(ErrorClass.INFO, "The info");
    }
    if (pairs == null) {
      pairs = new LinkedHashMap<>(source.get());
    }
    return action.apply(pairs);
  }

  private static void requireFits(String text, int least, int limit, ErrorClass kind) {
    if (text.length() < least || text.length() >= limit) {
      throw new MpiException(
          "MPI_Info_set",
          kind,
          "\"" + text + "\" must have " + least + " to " + (limit - 1) + " characters");
    }
  }
}
