package io.gangway.compat.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.cli.tune.probe.Collective;
import io.gangway.cli.tune.probe.Witness;
import io.gangway.cli.tune.result.ProfileFiles;
import io.gangway.cli.tune.rules.Algorithm;
import io.gangway.cli.tune.rules.Dialect;
import io.gangway.cli.tune.rules.Rule;
import io.gangway.cli.tune.rules.Site;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiLauncher.Family;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class RulesTakeEffectTest {
  private static final int FROM = Witness.SIZES[1];
  private static final int UNTIL = Witness.SIZES[3];

  @TempDir private Path folder;

  private static JobResult run(JobBuilder job, int ranks, String task) {
    return job.jvmArgs("-XX:TieredStopAtLevel=1")
        .java(ranks, Witness.class, task)
        .run()
        .assertSuccess();
  }

  private static Map<String, String> facts(JobResult result) {
    return result
        .stdout()
        .lines()
        .map(line -> line.split("=", 2))
        .filter(pair -> pair.length == 2)
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }

  private static Site site(JobResult result, int ranks) {
    Map<String, String> facts = facts(result);
    return new Site(
        facts.getOrDefault("library", ""),
        Path.of(facts.getOrDefault("file", "")),
        ranks,
        Map.of());
  }

  /** The allreduce combines in another order than the library's default does. */
  private static List<Rule> rules(Site site) throws IOException {
    Dialect dialect = Dialect.of(site);
    List<Rule> rules = new ArrayList<>();
    for (Collective collective : Collective.values()) {
      Algorithm algorithm;
      if (site.library().startsWith("Open MPI")) {
        algorithm = new Algorithm(collective, "linear", "1", 0);
      } else if (site.library().startsWith("Intel")) {
        algorithm = dialect.algorithms(collective).get(0);
        if (collective == Collective.ALLREDUCE) {
          // It cannot keep its default at some sizes, but preset 1 rounds as that does.
          rules.addAll(
              List.of(new Rule(algorithm, 0, FROM), new Rule(algorithm, UNTIL, Rule.ENDLESS)));
          algorithm = dialect.algorithms(collective).get(7);
        }
      } else {
        algorithm = dialect.algorithms(collective).get(1);
      }
      rules.add(new Rule(algorithm, FROM, UNTIL));
    }
    return rules;
  }

  private Path write(Site site, List<Rule> rules) throws IOException {
    Path first = Files.createDirectory(folder.resolve("first"));
    ProfileFiles files = new ProfileFiles(first.resolve("site.properties"));
    Dialect.of(site).translate(rules).write(files, site.library(), site.ranks(), "");
    return Files.move(first, folder.resolve("moved #2")).resolve("site.properties");
  }

  private static JobBuilder tuned(MpiLauncher launcher, Path profile) {
    return launcher.job().environment("GANGWAY_PROFILE", profile.toString());
  }

  @ParameterizedTest
  @MethodSource("io.gangway.junit.MpiLauncher#all")
  void aMovedProfileChangesItsSizesAndRanksAloneAndGivesRightResults(MpiLauncher launcher)
      throws IOException {
    JobResult usual = run(launcher.job(), 4, "sums");
    Site site = site(usual, 4);
    Path profile = write(site, rules(site));

    JobResult tuned = run(tuned(launcher, profile), 4, "checked");

    Map<String, String> after = facts(tuned);
    List<String> changed = new ArrayList<>(List.of("allreduce 2048", "allreduce 4088"));
    if (!Dialect.of(site).keepsDefault()) {
      changed.add("three ranks");
    }
    assertThat(after).containsEntry("right", "1");
    assertThat(facts(usual).entrySet())
        .filteredOn(fact -> !fact.getValue().equals(after.get(fact.getKey())))
        .extracting(Map.Entry::getKey)
        .containsExactlyInAnyOrderElementsOf(changed);
    assertThat(tuned.stderr()).doesNotContain("the profile", "did not take", "no effect");
  }

  /** An algorithm that does not exist shows the range of every collective's rule. */
  @ParameterizedTest
  @MethodSource("io.gangway.junit.MpiLauncher#all")
  void openMpiMeansTheSameCollectivesAndSizes(MpiLauncher launcher) throws IOException {
    assumeTrue(launcher.family() == Family.OPEN_MPI, "the others abort on an unknown algorithm");
    List<Rule> rules =
        Arrays.stream(Collective.values())
            .filter(collective -> collective != Collective.BARRIER)
            .map(collective -> new Rule(new Algorithm(collective, "none", "99", 0), FROM, UNTIL))
            .toList();
    Path profile = write(new Site("Open MPI", Path.of(""), 2, Map.of()), rules);

    Map<String, String> failed = facts(run(tuned(launcher, profile), 2, "errors"));

    assertThat(failed).containsEntry("barrier", "");
    rules.forEach(
        rule ->
            assertThat(failed).containsEntry(rule.algorithm().collective().word(), "2048 4088"));
  }

  @ParameterizedTest
  @MethodSource("io.gangway.junit.MpiLauncher#all")
  void aProfileSaysWhenItsRulesDoNotApply(MpiLauncher launcher) throws IOException {
    boolean openMpi = launcher.family() == Family.OPEN_MPI;
    String variable =
        openMpi ? "coll_tuned_dynamic_rules_filename" : "MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE";
    Files.writeString(folder.resolve("rules"), "{\"a key that would abort MPICH\": {\"x\": {}}}");
    Path foreign =
        Files.writeString(
            folder.resolve("foreign"),
            "profile.format = 2\nprofile.library = Other MPI 1.0\nprofile.ranks = 2\n"
                + (variable + " = rules\n")
                + "MPIR_CVAR_IBCAST_TREE_TYPE = knomial_1\n");

    JobResult other = run(tuned(launcher, foreign), 2, "nothing");

    boolean hasVariable = !openMpi && !launcher.name().startsWith("intel");
    String why = hasVariable ? "only from the environment" : "has no control variable";
    assertThat(other.stderr())
        .contains("the profile was made for Other MPI 1.0", "did not take: the rules are for Other")
        .containsPattern("knomial_1 did not take.*" + why);

    Site site = site(other, 4);
    Path profile = write(site, rules(site));
    JobBuilder polled = tuned(launcher, profile).environment("GANGWAY_COLLECTIVES", "polled");

    assertThat(run(polled, 2, "nothing").stderr())
        .containsOnlyOnce("the profile was made for 4 ranks, but this job has 2")
        .containsOnlyOnce("which GANGWAY_COLLECTIVES=polled replaces");
  }
}
