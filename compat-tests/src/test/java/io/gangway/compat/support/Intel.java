package io.gangway.compat.support;

import io.gangway.junit.MpiLauncher;
import java.util.function.Predicate;

/** Tells Intel MPI from the rest of the MPICH family, whose tools and settings it lacks. */
public final class Intel implements Predicate<MpiLauncher> {
  /** Tells whether a library is Intel MPI. */
  public static boolean is(MpiLauncher launcher) {
    return launcher.name().startsWith("intelmpi");
  }

  @Override
  public boolean test(MpiLauncher launcher) {
    return is(launcher);
  }
}
