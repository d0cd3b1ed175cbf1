package io.gangway.compat.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.compat.support.OnePerInstallation;
import io.gangway.compat.support.Page;
import io.gangway.compat.verify.Catalogue.Entry;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Verifying stops each wrong program of the catalogue at its lines, and no right one. */
@Tag("slow")
class CatalogueTest {
  /** A mistake ends its job, so the libraries take turns unless all are asked for. */
  static Stream<Arguments> mistakes() {
    List<MpiLauncher> all = OnePerInstallation.launchers();
    boolean everywhere = Boolean.getBoolean("gangway.test.everywhere");
    List<Entry> caught =
        Catalogue.entries().stream()
            .filter(entry -> entry.about().result() == Mistaken.Result.CAUGHT)
            .toList();
    return IntStream.range(0, caught.size())
        .boxed()
        .flatMap(
            i ->
                (everywhere ? all : List.of(all.get(i % all.size())))
                    .stream().map(launcher -> Arguments.of(caught.get(i), launcher)));
  }

  private static JobResult run(MpiLauncher launcher, String... args) {
    return launcher
        .job()
        .environment("GANGWAY_VERIFY", " On")
        .jvmArgs("-XX:TieredStopAtLevel=1")
        .timeLimit(Duration.ofSeconds(40))
        .java(Catalogue.RANKS, Catalogue.class, args)
        .run();
  }

  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("mistakes")
  void aMistakeGetsOneReportWithItsLines(Entry entry, MpiLauncher launcher) {
    JobResult result = run(launcher, entry.toString());
    assertThat(result.exitCode()).as(result.output()).isNotZero();
    assertThat(entry.lines()).isNotEmpty();
    assertThat(result.output())
        .containsOnlyOnce("gangway:")
        .containsOnlyOnce("\n  Cure: ")
        .contains(entry.about().says())
        .contains(entry.lines())
        .doesNotContain("went on");
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerInstallation#launchers")
  void allElseEndsWell(MpiLauncher launcher) {
    assertThat(run(launcher).assertSuccess().output())
        .doesNotContain("gangway:")
        .contains(Catalogue.entries().stream().map(entry -> "ran " + entry + ".").toList());
  }

  @Test
  void theManualListsEachWithItsResult() {
    String rows =
        Catalogue.entries().stream()
            .map(Entry::about)
            .map(
                one ->
                    "| %s | %s | %s |\n"
                        .formatted(one.family().label, one.value(), one.result().label))
            .collect(Collectors.joining());
    assertThat(Page.of("docs/verify.md").text()).contains("|---|---|---|\n" + rows + "\n");
  }
}
