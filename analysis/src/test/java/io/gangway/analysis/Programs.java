package io.gangway.analysis;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the programs that check what a report or an export holds. */
final class Programs {
  private Programs() {}

  /** Returns the first of these on {@code PATH}, or skips the test. */
  static String require(String debianPackage, String... names) {
    Optional<Path> found =
        Stream.of(System.getenv("PATH").split(":"))
            .flatMap(entry -> Stream.of(names).map(name -> Path.of(entry, name)))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(
        found.isPresent(),
        "there is no " + names[0] + " on PATH; Debian's package is " + debianPackage);
    return found.get().toString();
  }
}
