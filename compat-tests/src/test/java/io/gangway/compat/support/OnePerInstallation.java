package io.gangway.compat.support;

import io.gangway.junit.MpiLauncher;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Each installation once, for costly tests of what a library does. One that has the standard ABI
 * runs only through that, since its code is the same, and other libraries use its native shim.
 */
public final class OnePerInstallation implements Predicate<MpiLauncher> {
  /** Returns the libraries, for use as a {@code @MethodSource}. */
  public static List<MpiLauncher> launchers() {
    Map<Path, MpiLauncher> last = new LinkedHashMap<>();
    MpiLauncher.all().forEach(launcher -> last.put(launcher.path(), launcher));
    return List.copyOf(last.values());
  }

  @Override
  public boolean test(MpiLauncher launcher) {
    return launchers().contains(launcher);
  }
}
