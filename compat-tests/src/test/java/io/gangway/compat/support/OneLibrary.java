package io.gangway.compat.support;

import io.gangway.junit.MpiLauncher;
import java.util.List;
import java.util.function.Predicate;

/** The first library, for tests in which the library plays no part. */
public final class OneLibrary implements Predicate<MpiLauncher> {
  /** Returns the library. */
  public static MpiLauncher launcher() {
    return MpiLauncher.all().get(0);
  }

  /** Returns the library, for use as a {@code @MethodSource}. */
  public static List<MpiLauncher> launchers() {
    return List.of(launcher());
  }

  @Override
  public boolean test(MpiLauncher launcher) {
    return launcher().equals(launcher);
  }
}
