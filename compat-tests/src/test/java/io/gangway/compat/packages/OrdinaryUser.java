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

  private static final List<String> BECOME =
      List.of(
          "unshare",
          "--net",
          "sh",
          "-c",
          "ip link set lo up && exec setpriv --reuid=$0 --regid=$0 --clear-groups \"$@\"",
          String.valueOf(ID));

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
    Path bin = Files.createDirectory(folder.resolve("bin"));
    for (Path open : List.of(folder, bin)) {
      Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxrwxrwx"));
    }
    Files.createSymbolicLink(bin.resolve("java"), java);
    // Open MPI 4 wants an ssh even for one host.
    String link = "for name; do path=$(command -v $name) && ln -s \"$path\" .; done";
    Commands.run(bin, "sh", "-c", link, "sh", "ssh", "id", "ip", "uniq", "readlink")
        .assertSuccess();

    List<Object> command = new ArrayList<>(List.of("env", "-i", "PATH=" + bin, "TMPDIR=" + folder));
    command.addAll(List.of("HOME=/nonexistent", "MPIRUN=" + launcher.path()));
    command.add("JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 -XX:-UsePerfData");
    command.add("JDK_JAVA_OPTIONS=--limit-modules=java.se,jdk.management");
    launcher.environment().forEach((name, value) -> command.add(name + "=" + value));
    command.addAll(List.of("/bin/sh", "-c", Files.readString(CHECKOUT.resolve(script)), "sh"));
    command.addAll(List.of(arguments));
    try {
      return as(folder, command);
    } finally {
      // JUnit would warn of each link.
      Commands.run(folder, "rm", "-r", bin).assertSuccess();
    }
  }

  private static JobResult as(Path folder, List<?> command) {
    List<Object> words = new ArrayList<>(List.of("env"));
    words.addAll(BECOME);
    words.addAll(command);
    return Commands.run(folder, words.toArray());
  }
}
