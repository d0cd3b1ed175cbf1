package io.gangway.internal.quirks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class QuirkTest {
  private static final Path PAGE =
      Path.of(System.getProperty("gangway.test.root"), "docs/quirks.md");
  private static final String REFRESH =
      "mvn -q package -pl java-api -am -Dtest=QuirkTest -Dgangway.quirks.refresh";
  private static final String ABOVE_ROWS = "|---|\n";

  /** No package provides MVAPICH2, so it is tested by hand. */
  private static final Map<String, String> TESTED =
      Map.of(
          "ompi4", Banners.OPEN_MPI_4,
          "ompi5", Banners.OPEN_MPI_5,
          "mpich4", Banners.MPICH_4,
          "mpich5", Banners.MPICH_5,
          "mvapich4", Banners.MVAPICH_4,
          "mvapich2", Banners.MVAPICH2,
          "intel", Banners.INTEL);

  private static List<String> affectedBy(Quirk quirk) {
    return TESTED.keySet().stream()
        .filter(key -> quirk.affects(new Vendor(TESTED.get(key))))
        .toList();
  }

  /** One quirk for each way in which the table names libraries. */
  @ParameterizedTest
  @CsvSource({
    "LONE_ALL_GATHER_MISPLACES,ompi4 ompi5 mpich4 mpich5 mvapich2 mvapich4 intel",
    "READ_AND_RESET_FAILS,ompi4 ompi5",
    "PARTITIONS_DO_NOT_RESTART,ompi5",
    "FREE_WITH_MESSAGES_FAILS,mpich4 mpich5 mvapich2 mvapich4 intel",
    "ANY_SOURCE_LOSES_ARRIVED_MESSAGES,mpich5 mvapich4",
    "LISTS_HIDE_PERSISTENT_FAILURES,mpich5 mvapich4 intel",
    "FINALIZE_HANGS_AFTER_POLLS,mpich4",
    "LONG_ALL_GATHER_HANGS,mpich4",
    "REDUCE_IN_PLACE_CRASHES,mpich4 mvapich4",
    "ACCESS_REQUESTS_CRASH,intel",
    "TRUNCATION_CRASHES,mvapich2",
    "GRAPH_FROM_EDGES_FAILS,mvapich4",
    "ACCESSES_WITH_GAPS_FINISH_EARLY,mpich4 mpich5 mvapich4",
    "UNALIGNED_WINDOWS_SHIFT,mpich4 mvapich4"
  })
  void aQuirkAppliesToItsLibrariesOnly(Quirk quirk, String libraries) {
    assertThat(affectedBy(quirk)).containsExactlyInAnyOrder(libraries.split(" "));
  }

  /** The one left out is for a version too old to install. OldVersionsTest runs its cure. */
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "REMAPPED_MEMORY_STAYS_REGISTERED")
  void everyCureRunsOnATestedLibrary(Quirk quirk) {
    assertThat(affectedBy(quirk)).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "FINALIZE_HANGS_AFTER_POLLS,4.1.3,ch4:ucx,true",
    "FINALIZE_HANGS_AFTER_POLLS,4.2.0,ch4:ucx,false",
    "FINALIZE_HANGS_AFTER_POLLS,4.1.3,ch4:ofi,false",
    "LONG_ALL_GATHER_HANGS,3.4.3,ch4:ofi,false",
    "LONG_ALL_GATHER_HANGS,4.0,ch4:ofi,true",
    "LONG_ALL_GATHER_HANGS,4.1,ch4:ofi,false"
  })
  void aRangeHasItsEnds(Quirk quirk, String version, String device, boolean affected) {
    assertThat(quirk.affects(new Vendor(Banners.mpich(version, device)))).isEqualTo(affected);
  }

  @Test
  void thePageListsTheTable() throws IOException {
    String page = Files.readString(PAGE);
    String expected =
        page.substring(0, page.indexOf(ABOVE_ROWS) + ABOVE_ROWS.length())
            + Stream.of(Quirk.values()).map(QuirkTest::row).collect(Collectors.joining());
    if (Boolean.getBoolean("gangway.quirks.refresh")) {
      Files.writeString(PAGE, expected);
    }
    assertThat(PAGE).as("The page differs from Quirk. Run: %s", REFRESH).hasContent(expected);
  }

  private static String row(Quirk quirk) {
    String libraries =
        Stream.of(quirk.libraries).map(QuirkTest::inWords).collect(Collectors.joining("; "));
    String report = quirk.report.isEmpty() ? "" : "<" + quirk.report + "> ";
    return "| `%s` | %s | %s | %s | %s|\n"
        .formatted(quirk, libraries, quirk.reason, quirk.cure, report);
  }

  private static String inWords(Versions versions) {
    String from = versions.first() > 0 ? " from " + dotted(versions.first()) : "";
    String before = versions.end() < Integer.MAX_VALUE ? " before " + dotted(versions.end()) : "";
    return versions.library() + from + before + (versions.ucx() ? " on UCX" : "");
  }

  private static String dotted(int release) {
    int minors = release / Vendor.PATCHES;
    int patch = release % Vendor.PATCHES;
    return minors / Vendor.MINORS + "." + minors % Vendor.MINORS + (patch > 0 ? "." + patch : "");
  }
}
