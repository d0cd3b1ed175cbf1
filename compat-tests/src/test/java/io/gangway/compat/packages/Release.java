package io.gangway.compat.packages;

import static io.gangway.compat.packages.Commands.CHECKOUT;
import static io.gangway.compat.packages.Commands.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.junit.JobResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gangway, built outside the checkout by the command in docs/packages.md. That one build both
 * installs it and makes its packages.
 *
 * @param sources a clone of the checkout, or else a copy of it
 * @param whyNoClone the reason, if it is a copy
 * @param maven the Maven into whose local repository Gangway was installed
 * @param distribution the unpacked archive
 */
record Release(Path sources, Optional<String> whyNoClone, PrivateMaven maven, Path distribution) {
  static Release buildIn(Path folder) throws IOException {
    Path sources = Files.createDirectory(folder.resolve("the sources"));
    Optional<String> whyNoClone = obstacleToCloning();
    if (whyNoClone.isEmpty()) {
      run(sources, "git", "clone", CHECKOUT.toUri(), ".").assertSuccess();
    } else {
      Path copy = folder.resolve("checkout.tar");
      run(CHECKOUT, "tar", "--exclude=target", "--exclude=.git", "-cf", copy, ".").assertSuccess();
      run(sources, "tar", "-xf", copy).assertSuccess();
    }
    PrivateMaven maven = new PrivateMaven(folder.resolve("installed"));
    maven.run(sources, "-Prelease", "-Dmaven.test.skip", "deploy").assertSuccess();

    Path unpacked = Files.createDirectory(folder.resolve("the archive"));
    run(unpacked, "tar", "-xzf", only(sources.resolve("target/packages"), ".tar.gz"))
        .assertSuccess();
    return new Release(sources, whyNoClone, maven, only(unpacked, ""));
  }

  private static Optional<String> obstacleToCloning() {
    if (!Files.exists(CHECKOUT.resolve(".git"))) {
      return Optional.of("the checkout has no .git");
    }
    // Through env, a git that is not installed is an exit code too.
    JobResult status = run(CHECKOUT, "env", "git", "status", "-suno", "--", ":!*.md");
    if (status.exitCode() != 0) {
      return Optional.of("git fails in the checkout: " + status.output());
    }
    return Optional.of(status.stdout())
        .filter(changes -> !changes.isEmpty())
        .map(changes -> "a clone would lack these uncommitted changes:\n" + changes);
  }

  /** The Maven repository among the packages. */
  Path repository() {
    return sources.resolve("target/packages/repository");
  }

  /** The one entry of the folder whose name has the ending. */
  static Path only(Path folder, String ending) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      List<Path> found = files.filter(file -> file.toString().endsWith(ending)).toList();
      assertThat(found).as("*%s in %s", ending, folder).hasSize(1);
      return found.get(0);
    }
  }
}
