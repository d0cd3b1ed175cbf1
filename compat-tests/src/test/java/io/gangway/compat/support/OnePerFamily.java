package io.gangway.compat.support;

import io.gangway.junit.MpiLauncher;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The first library of each family, for tests whose launches are too costly to repeat on all. */
public final class OnePerFamily implements Predicate<MpiLauncher> {
  /** Returns the libraries, for use as a {@code @MethodSource}. */
  public static List<MpiLauncher> launchers() {
    Map<MpiLauncher.Family, MpiLauncher> first = new EnumMap<>(MpiLauncher.Family.class);
    MpiLauncher.all().forEach(launcher -> first.putIfAbsent(launcher.family(), launcher));
    return List.copyOf(first.values());
  }

  @Override
  public boolean test(MpiLauncher launcher) {
    return launchers().contains(launcher);
  }
}
