package io.gangway.compat.packages;

import static io.gangway.compat.packages.Commands.CHECKOUT;
import static io.gangway.compat.packages.Commands.JAVA_HOME;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/** The user nobody, with no home, no network but loopback, and no compiler for C or Java. */
final class OrdinaryUser {
  static final int ID = 65534;

  /** Runs in namespaces of its own, so the compilers are covered up for this job alone. */
  private static final String BECOME =
      """
      set -e
      ip link set lo up
      IFS=:
      for folder in $PATH; do
        for name in cc gcc c++ g++ clang as ld javac; do
          if [ -x "$folder/$name" ]; then mount --bind /dev/null "$folder/$name"; fi
        done
      done
      exec setpriv --reuid=$0 --regid=$0 --clear-groups "$@"
      """;

  private OrdinaryUser() {}

  /** Runs a shell script in a new folder below the given one, which that user can enter. */
  static JobResult run(MpiLauncher launcher, Path parent, Path script, Path... arguments)
      throws IOException {
    Path java = JAVA_HOME.resolve("bin/java");
    JobResult probe = as(parent, List.of("true"));
    assumeTrue(probe.exitCode() == 0, "Needs root, unshare, ip and setpriv: " + probe.output());
    for (Path needed : List.of(java, launcher.path(), parent)) {
      assumeTrue(
          as(parent, List.of("test", "-x", needed)).exitCode() == 0,
          "Other users cannot reach " + needed);
    }

    Path folder = Files.createDirectory(parent.resolve(launcher.name()));
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    List<Object> command = new ArrayList<>(List.of("env", "-i", "PATH=" + System.getenv("PATH")));
    command.addAll(List.of("HOME=/nonexistent", "TMPDIR=" + folder));
    command.addAll(List.of("JAVA_HOME=" + JAVA_HOME, "MPIRUN=" + launcher.path()));
    command.add("JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 -XX:-UsePerfData");
    command.add("JDK_JAVA_OPTIONS=--limit-modules=java.se,jdk.management");
    launcher.environment().forEach((name, value) -> command.add(name + "=" + value));
    command.addAll(List.of("/bin/sh", "-c", Files.readString(CHECKOUT.resolve(script)), "sh"));
    command.addAll(List.of(arguments));
    return as(folder, command);
  }

  private static JobResult as(Path folder, List<?> command) {
    List<Object> words = new ArrayList<>(List.of("env", "unshare", "--net", "--mount"));
    words.addAll(List.of("sh", "-c", BECOME, ID));
    words.addAll(command);
    return Commands.run(folder, words.toArray());
  }
}
