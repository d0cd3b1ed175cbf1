package io.gangway.analysis;

import static io.gangway.analysis.SimulatedJob.MS;
import static io.gangway.analysis.SimulatedJob.WORLD;
import static io.gangway.analysis.TraceFileWriter.pair;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.gangway.analysis.SimulatedJob.Clocks;
import io.gangway.analysis.SimulatedRank.Posted;
import io.gangway.analysis.profile.Comparison;
import io.gangway.analysis.profile.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where the time went, and what changed between two runs. */
class ProfileTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";

  @TempDir Path folder;

  private static void assertFigure(JsonElement object, String name, double expected) {
    assertThat(object.getAsJsonObject().get(name).getAsDouble())
        .as(name)
        .isCloseTo(expected, within(0.01));
  }

  @OnBothClocks
  void eachRanksTimeIsSplitAndTheEfficienciesFollow(Clocks clocks) {
    SimulatedJob job = new SimulatedJob(folder, 2, clocks).barrier();
    job.rank(0).compute(1000 * MS);
    job.rank(1).compute(2500 * MS).collect(500 * MS);
    job.rank(0).region("hand over", () -> job.message(1, 0, 5, 4_000_000_000L));
    job.barrier().finish();
    Report report = Report.of(folder);

    JsonObject profile = report.profile();
    assertFigure(profile, "mpiShare", 0.5);
    assertFigure(profile, "loadBalance", 2 / 3.0);
    assertFigure(profile, "communicationEfficiency", 0.75);
    assertFigure(profile, "parallelEfficiency", 0.5);
    JsonElement waiter = profile.getAsJsonArray("ranks").get(0);
    assertFigure(waiter, "computeSeconds", 1);
    assertFigure(waiter, "waitSeconds", 2);
    assertFigure(waiter, "transferSeconds", 1);
    assertFigure(profile.getAsJsonArray("ranks").get(1), "computeSeconds", 2.5);
    assertFigure(profile.getAsJsonArray("ranks").get(1), "gcSeconds", 0.5);
    JsonObject receive = report.row("MPI_Recv");
    assertThat(receive.get("site").getAsString()).isEqualTo(SimulatedRank.site(0));
    assertFigure(receive, "bytes", 4e9);
    assertFigure(receive, "seconds", 3);
    assertFigure(receive, "waitSeconds", 2);
    assertFigure(profile.getAsJsonArray("regions").get(0), "mpiSeconds", 3);
    assertThat(report.text()).contains("Load balance 67%", "Parallel efficiency 50%", "hand over");
  }

  @Test
  void waitingForAnObjectIsNotTransferring() {
    SimulatedJob job = new SimulatedJob(folder, 2, Clocks.SHARED).barrier();
    SimulatedRank waiter = job.rank(0);
    waiter.record(SimulatedRank.PROBE, 0, "receiveObject", WORLD, 0, 1, 5, 0, 0);
    Posted probe = new Posted(waiter, SimulatedRank.PROBE, 0, WORLD, 1, 5, 100, waiter.now);
    job.rank(1).compute(2000 * MS);
    Posted send = job.send(1, 0, 5, 100);
    waiter.until(send.time() + 5000).end(probe);
    job.receive(send);
    job.barrier().finish();
    Report report = Report.of(folder);

    assertFigure(report.row("receiveObject"), "waitSeconds", 2);
    assertFigure(report.profile().getAsJsonArray("ranks").get(0), "transferSeconds", 0);
  }

  /** The ring keeps a few steps at the end, in which the work is even. */
  @Test
  void theTotalsTellWhatTheRingHasDropped() {
    SimulatedJob job =
        new SimulatedJob(folder, 2, new SimulatedJob.Launch(Clocks.SHARED, 20, 800, 0, ""))
            .barrier();
    long begin = job.rank(0).now;
    WholeRunTest.unevenSteps(job, 100, 30 * MS, step -> 1);
    WholeRunTest.unevenSteps(job, 20, 0, step -> 1);
    for (SimulatedRank rank : job.ranks()) {
      long waited = rank.id == 0 ? 3000 * MS : 0;
      rank.file.beginTotals(rank.clock(begin), rank.clock(rank.now), 0);
      rank.file.total(0, 4, 0, waited + MS);
      long line = pair(rank.file.name("MPI_Barrier"), rank.file.name(SimulatedRank.site(rank.id)));
      rank.file.total(line, 0, 120, waited + MS, 0, 0, waited, 0);
    }
    job.finish();
    Report report = Report.of(folder);

    assertFigure(report.row("MPI_Barrier"), "calls", 120);
    assertFigure(report.row("MPI_Barrier"), "waitSeconds", 3);
    assertFigure(report.only("imbalance 1 computing", 3, 0), "savingSeconds", 1.5);
    assertThat(report.text()).contains("is estimated from the calls' lengths");
  }

  @Test
  void aFileOfVersionOneThatOverflowedSaysThatItsProfileIsPartial() {
    new SimulatedJob(folder, 2, new SimulatedJob.Launch(Clocks.SHARED, 100, 100, 0, ""))
        .steps(100)
        .finish();
    Report report = Report.of(folder);
    assertThat(report.profile().get("complete").getAsBoolean()).isFalse();
    assertThat(report.text()).contains("the profile counts only the events that it kept");
  }

  private Path run(String name, long extra) throws IOException {
    Path own = Files.createDirectory(folder.resolve(name));
    SimulatedJob job = new SimulatedJob(own, 2, Clocks.SHARED).barrier();
    job.rank(0).region(MARKUP, () -> WholeRunTest.unevenSteps(job, 20, extra, step -> 1));
    job.finish();
    return own;
  }

  @Test
  void aComparisonShowsWhatTheCureChanged() throws IOException {
    Report report = Report.comparing(run("before", 30 * MS), run("after", 0));
    JsonObject comparison = report.json().getAsJsonObject("comparison");
    assertFigure(comparison.get("before"), "seconds", 0.8);
    assertFigure(comparison.get("after"), "seconds", 0.2);
    JsonObject line = comparison.getAsJsonArray("sites").get(0).getAsJsonObject();
    assertFigure(line.get("before"), "seconds", 0.6);
    assertFigure(line.get("after"), "seconds", 0);
    assertThat(report.text())
        .containsPattern("7[45]% less")
        .containsPattern("imbalance .* finding, gone");
  }

  @Test
  void linesThatAnEditHasMovedAreStillPaired() {
    Comparison moved = Comparison.of(sends(9, 10), List.of(), sends(10, 11), List.of());
    assertThat(moved.sites())
        .map(change -> change.before().site() + change.after().site())
        .containsExactlyInAnyOrder("A.f(A.java:9)A.f(A.java:10)", "A.f(A.java:10)A.f(A.java:11)");
    Comparison added = Comparison.of(sends(9), List.of(), sends(9, 11), List.of());
    assertThat(added.sites())
        .map(change -> change.before().calls())
        .containsExactlyInAnyOrder(1L, 0L);
  }

  private static Profile sends(Integer... lines) {
    Profile.Load none = new Profile.Load(0, 0, 0, 0);
    List<Profile.Site> sites =
        Stream.of(lines)
            .map(line -> "A.f(A.java:" + line + ")")
            .map(site -> new Profile.Site("MPI_Send", site, 1, 8, MS, 0, 0, false, none, none))
            .toList();
    return new Profile(List.of(), sites, List.of(), true);
  }

  @Test
  void aLogHasNoProfileToCompare() throws IOException {
    Path log = Files.writeString(folder.resolve("log"), TextLogTest.LOG);
    assertThat(Report.of(log).json().get("profile").isJsonNull()).isTrue();
    Path trace = run("after", 0);
    assertThatThrownBy(() -> Report.comparing(log, trace)).hasMessageContaining("has no profile");
  }

  @Test
  void chromiumShowsTheProfileTheSavingAndTheComparison() throws Exception {
    assumeTrue(
        Stream.of(System.getenv("PATH").split(":"))
            .anyMatch(entry -> Files.isExecutable(Path.of(entry, "chromium"))),
        "there is no chromium on PATH");
    Report report = Report.comparing(run("before", 0), run("after", 30 * MS));
    Path page = Files.writeString(folder.resolve("report.html"), report.html());
    Path dom = folder.resolve("dom.html");
    Process browser =
        new ProcessBuilder(
                "chromium",
                "--headless",
                Files.getAttribute(page, "unix:uid").equals(0) ? "--no-sandbox" : "--no-first-run",
                "--disable-gpu",
                "--disable-quic",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + folder.resolve("browser"),
                "--dump-dom",
                page.toUri().toString())
            .redirectOutput(dom.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      assertThat(browser.waitFor(120, TimeUnit.SECONDS)).as("Chromium ended").isTrue();
    } finally {
      browser.descendants().forEach(ProcessHandle::destroyForcibly);
      browser.destroyForcibly();
    }
    String drawn = Files.readString(dom);
    assertThat(drawn.substring(drawn.indexOf("<main>"), drawn.indexOf("</main>")))
        .contains(
            "imbalance",
            "demo.Solver.refine (601 ms)",
            "<dt>Would save</dt><dd>about 300 ms",
            "Load balance<b>63%",
            SimulatedRank.site(0),
            "Compared with the other run",
            "&lt;img src=x")
        .doesNotContain("<img", "NaN", "undefined", "[object");
  }
}
