package io.gangway.compat.packages;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Mpi;
import io.gangway.analysis.Explanation;
import io.gangway.bridge.load.Shims;
import io.gangway.cli.Gangway;
import io.gangway.junit.MpiTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What is exported stays supported, so it is held to a listing. */
class SupportedApiTest {
  private static final Path LISTING = Commands.CHECKOUT.resolve("compat-tests/supported-api.txt");
  private static final String REFRESH =
      "mvn -q package -pl compat-tests -am -Dtest=SupportedApiTest -Dgangway.api.refresh";

  private static SortedSet<String> exported;
  private static SortedSet<String> listed;

  @BeforeAll
  static void list() throws Exception {
    exported =
        ApiListing.ofModules(
            Mpi.class, mpi.MPI.class, MpiTest.class, Shims.class, Explanation.class, Gangway.class);
    // SignaturesTest holds what package mpi has in common with Open MPI's bindings.
    exported.removeIf(line -> line.startsWith("mpi.") && !line.matches(".*[ (]Communicator\\b.*"));
    listed = new TreeSet<>(Files.readAllLines(LISTING));
    if (Boolean.getBoolean("gangway.api.refresh")) {
      listed.addAll(exported);
      Files.write(LISTING, listed);
    }
  }

  @Test
  void nothingHasChangedOrGone() {
    assertThat(lacking(exported, listed))
        .as("Users rely on these lines of %s. Bring them back", LISTING)
        .isEmpty();
  }

  @Test
  void everyAdditionIsListed() {
    assertThat(lacking(listed, exported))
        .as("These are new. Hide them, or support them for good with: %s", REFRESH)
        .isEmpty();
  }

  @Test
  void noSignatureShowsAnInternalType() {
    assertThat(exported).noneMatch(line -> line.matches(".*\\.(internal|bridge|jna)\\b.*"));
  }

  private static List<String> lacking(SortedSet<String> lines, SortedSet<String> wanted) {
    return wanted.stream().filter(line -> !lines.contains(line)).toList();
  }
}
