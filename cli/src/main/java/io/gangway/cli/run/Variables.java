package io.gangway.cli.run;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A job's environment: the user's, and what is added to it. A blank value counts as unset. */
final class Variables {
  private final Map<String, String> inherited;
  private final Map<String, String> added = new TreeMap<>();

  Variables(Map<String, String> inherited) {
    this.inherited = inherited;
  }

  @Nullable String get(String name) {
    String value = added.getOrDefault(name, inherited.getOrDefault(name, ""));
    return value.isBlank() ? null : value;
  }

  void set(String name, String value) {
    added.put(name, value);
  }

  void setUnlessGiven(String name, String value) {
    if (get(name) == null) {
      set(name, value);
    }
  }

  Set<String> names() {
    Set<String> names = new TreeSet<>(inherited.keySet());
    names.addAll(added.keySet());
    names.removeIf(name -> get(name) == null);
    return names;
  }

  /** Returns the names that Gangway or the JVM reads, and on which all ranks must agree. */
  List<String> forRanks() {
    return names().stream()
        .filter(
            name ->
                (name.startsWith("GANGWAY_") && !name.startsWith("GANGWAY_TEST_"))
                    || JvmOptions.VARIABLES.contains(name))
        .toList();
  }

  Map<String, String> added() {
    return added;
  }
}
