package io.gangway.compat.trace;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.gangway.compat.trace.PlantedCauseTest.OnEachFamily;
import io.gangway.compat.trace.PlantedCauseTest.OnOneLibrary;
import io.gangway.junit.MpiLauncher;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Real jobs without one long delay get their answer in every form, and healthy ones get none. */
@Tag("slow")
class SlowJobTest {
  /** A trace that got the wrong verdict is kept. */
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  private Verdict run(MpiLauncher launcher, int ranks, String name) throws IOException {
    launcher
        .job()
        .java(ranks, SlowJobs.class, name)
        .environment("GANGWAY_TRACE", folder.toString())
        .environment("GANGWAY_TRACE_SIZE", "4m")
        .run()
        .assertSuccess();
    return Verdict.of(folder);
  }

  /** A busy machine does take a rank's core away, and saying so is right. */
  private JsonObject first(Verdict verdict, String kind, String method) {
    JsonObject found =
        verdict.list("findings").stream()
            .filter(finding -> !Verdict.fields(finding, "reason").equals("descheduled"))
            .findFirst()
            .orElseThrow(() -> new AssertionError(folder + "\n" + verdict.text()));
    assertThat(Verdict.fields(found, "kind")).as("%s%n%s", folder, verdict.text()).isEqualTo(kind);
    String site = Verdict.fields(found, "site");
    assertThat(site).contains("SlowJobs." + method + "(SlowJobs.java:");
    assertThat(verdict.text()).contains(". " + kind + ", rank", site, "Load balance");
    assertThat(verdict.html()).contains("\"kind\":\"" + kind + "\"", site);
    return found;
  }

  private void expectImbalance(Verdict verdict) {
    JsonObject found = first(verdict, "imbalance", "steps");
    double byEvenWork = SlowJobs.STEPS * SlowJobs.EXTRA_MILLIS / 2e3;
    assertThat(found.get("savingSeconds").getAsDouble())
        .isBetween(byEvenWork * 0.7, byEvenWork * 1.5);
    assertThat(found.getAsJsonArray("methods").get(0).toString()).contains("SlowJobs.refine");
  }

  private void expectNothing(Verdict verdict) {
    assertThat(verdict.list("findings"))
        .as("%s%n%s", folder, verdict.text())
        .allMatch(found -> Verdict.fields(found, "reason").equals("descheduled"));
    assertThat(verdict.rows()).isNotEmpty();
  }

  @OnEachFamily
  void theSlowRankChangesWithEachStep(MpiLauncher launcher) throws IOException {
    expectImbalance(run(launcher, 2, "shift"));
  }

  @OnEachFamily
  void theWorkDriftsFromRankToRank(MpiLauncher launcher) throws IOException {
    expectImbalance(run(launcher, 2, "drift"));
  }

  @OnEachFamily
  void tinyMessagesThatOverflowTheFile(MpiLauncher launcher) throws IOException {
    Verdict verdict = run(launcher, 2, "tiny");
    first(verdict, "small-messages", "tiny");
    long count = (long) SlowJobs.STEPS * SlowJobs.TINY_MESSAGES;
    assertThat(verdict.rows())
        .map(row -> Verdict.fields(row, "function", "calls", "bytes"))
        .contains("MPI_Send " + count + " " + 8 * count, "MPI_Recv " + count + " " + 8 * count);
  }

  @OnEachFamily
  void aLargeReductionInEveryStep(MpiLauncher launcher) throws IOException {
    Verdict verdict = run(launcher, 2, "hot");
    first(verdict, "communication-bound", "hot");
    assertThat(verdict.rows().get(0).get("bytes").getAsLong())
        .isEqualTo(4L * SlowJobs.STEPS * SlowJobs.HOT_DOUBLES * Double.BYTES);
  }

  @OnEachFamily
  void evenWork(MpiLauncher launcher) throws IOException {
    expectNothing(run(launcher, 2, "healthy"));
  }

  @OnEachFamily
  void aFarmWhoseLastRoundIsNotFull(MpiLauncher launcher) throws IOException {
    expectNothing(run(launcher, 3, "farm"));
  }

  @OnEachFamily
  void aFarmOfLongTasks(MpiLauncher launcher) throws IOException {
    expectNothing(run(launcher, 3, "even-farm"));
  }

  @OnOneLibrary
  void everyRankTakesItselfForTheRoot(MpiLauncher launcher) throws IOException {
    first(run(launcher, 2, "mismatch"), "mismatched-collectives", "run");
  }
}
