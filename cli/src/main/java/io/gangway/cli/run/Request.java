package io.gangway.cli.run;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user asked for, whatever the launcher.
 *
 * @param arguments the program's own
 * @param settings Gangway's variables that options stand for, which every rank must get
 */
record Request(
    int ranks,
    List<String> arguments,
    List<String> jvmArguments,
    List<String> launcherArguments,
    Map<String, String> settings,
    boolean tagOutput,
    @Nullable Integer debugRank) {

  /** Tells whether the user gives the launcher one of these options, with one dash or two. */
  boolean tellsLauncher(String namesPattern) {
    return launcherArguments.stream()
        .anyMatch(word -> word.matches("--?(" + namesPattern + ")(=.*)?"));
  }
}
