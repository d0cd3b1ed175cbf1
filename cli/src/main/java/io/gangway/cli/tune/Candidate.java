package io.gangway.cli.tune;

import io.gangway.internal.tuning.Setting;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Settings that are tried together. */
record Candidate(List<Setting> settings) {
  /** The job as the user's command runs it. */
  static final Candidate BASELINE = new Candidate(List.of());

  Map<String, String> values() {
    Map<String, String> values = new TreeMap<>();
    settings.forEach(setting -> values.put(setting.name(), setting.value()));
    return values;
  }

  /** Returns both candidates' settings together, unless they disagree on a variable. */
  Optional<Candidate> with(Candidate other) {
    Map<String, String> own = values();
    for (Setting setting : other.settings) {
      if (!own.getOrDefault(setting.name(), setting.value()).equals(setting.value())) {
        return Optional.empty();
      }
    }
    Stream<Setting> added = other.settings.stream().filter(s -> !own.containsKey(s.name()));
    return Optional.of(new Candidate(Stream.concat(settings.stream(), added).toList()));
  }

  @Override
  public String toString() {
    return settings.stream()
        .map(setting -> setting.name() + " = " + setting.value())
        .collect(Collectors.joining(" & "));
  }
}
