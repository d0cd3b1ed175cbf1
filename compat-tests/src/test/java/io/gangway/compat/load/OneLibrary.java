package io.gangway.compat.load;

import io.gangway.junit.MpiLauncher;
import java.util.function.Predicate;

/** The first library, for tests in which the library plays no part. */
public final class OneLibrary implements Predicate<MpiLauncher> {
  static MpiLauncher launcher() {
    return MpiLauncher.all().get(0);
  }

  @Override
  public boolean test(MpiLauncher launcher) {
    return launcher().equals(launcher);
  }
}
