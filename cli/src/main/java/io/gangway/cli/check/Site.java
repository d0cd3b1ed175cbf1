package io.gangway.cli.check;

import io.gangway.Feature;
import io.gangway.Library;
import io.gangway.Mpi;
import io.gangway.ThreadLevel;
import io.gangway.cli.Gangway;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What is being checked, as rank 0 sees it. */
record Site(
    String gangway,
    String java,
    String library,
    String path,
    String standardVersion,
    int ranks,
    ThreadLevel threadLevel,
    Map<Feature, Boolean> features) {

  static Site of(Mpi mpi) {
    Library library = Mpi.library();
    Map<Feature, Boolean> features = new EnumMap<>(Feature.class);
    for (Feature feature : Feature.values()) {
      features.put(feature, library.supports(feature));
    }
    return new Site(
        Gangway.version(),
        Runtime.version().toString(),
        library.toString(),
        library.path().toString(),
        library.standardVersion(),
        mpi.world().size(),
        mpi.threadLevel(),
        features);
  }

  List<String> lines() {
    return List.of(
        "Gangway " + gangway + " on Java " + java,
        library + " (MPI " + standardVersion + "), " + path,
        "Ranks: " + ranks + ", at thread level " + threadLevel,
        "Has:   " + features(true),
        "Lacks: " + features(false));
  }

  private String features(boolean present) {
    List<String> names =
        features.keySet().stream()
            .filter(feature -> features.getOrDefault(feature, false) == present)
            .map(Feature::name)
            .toList();
    return names.isEmpty() ? "no optional feature" : String.join(", ", names);
  }
}
