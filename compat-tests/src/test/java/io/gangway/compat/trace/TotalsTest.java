package io.gangway.compat.trace;

import static io.gangway.compat.trace.CountedJobs.ROUNDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import io.gangway.compat.trace.PlantedCauseTest.OnOneLibrary;
import io.gangway.compat.trace.RankFile.Entry;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.RunningJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** The profile counts every call at its line, whatever becomes of the events and the job. */
@Tag("slow")
class TotalsTest {
  private static final int POLLS = 9;

  @TempDir Path folder;

  private JobBuilder job(MpiLauncher launcher, int ranks, String mode) {
    return launcher
        .job()
        .java(ranks, CountedJobs.class, mode)
        .jvmArgs("-Xcheck:jni")
        .environment("GANGWAY_TRACE", folder.toString());
  }

  private static String row(String function, long calls, long bytesEach) {
    return function + " " + calls + " " + calls * bytesEach;
  }

  private static List<String> rows(Verdict verdict) {
    return verdict.rows().stream()
        .map(row -> Verdict.fields(row, "function", "calls", "bytes"))
        .toList();
  }

  @OnOneLibrary
  void aProfileOfLessThanAMegabyteSurvivesOverflowAndAKill(MpiLauncher launcher) throws Exception {
    try (RunningJob job = job(launcher, 2, "PROFILE").start()) {
      job.awaitOutput(CountedJobs.HANGING + 0);
      job.awaitOutput(CountedJobs.HANGING + 1);
      Thread.sleep(PlantedJobs.DELAY_MILLIS);
      job.processes().forEach(ProcessHandle::destroyForcibly);
      job.await();
    }

    for (RankFile file : RankFile.in(folder)) {
      assertThat(Files.size(file.path())).isLessThan(1_000_000);
    }
    Verdict verdict = Verdict.of(folder);
    assertThat(rows(verdict))
        .as(verdict.text())
        .containsExactlyInAnyOrder(
            row("MPI_Irecv", 2 * ROUNDS, 3),
            row("MPI_Isend", 2 * ROUNDS, 3),
            row("MPI_Waitall", 2 * ROUNDS, 0),
            row("MPI_Allreduce", 2 * ROUNDS, 8),
            row("MPI_Allreduce", 2 * ROUNDS, 8),
            row("MPI_Allreduce", ROUNDS, 4),
            row("MPI_Recv", 2, 0));
    assertThat(verdict.rows())
        .map(row -> Verdict.fields(row, "site"))
        .doesNotHaveDuplicates()
        .allMatch(site -> site.contains("countAndHang(CountedJobs.java:"));
    assertThat(verdict.json().getAsJsonObject("profile").getAsJsonArray("regions"))
        .map(JsonElement::getAsJsonObject)
        .allMatch(region -> region.get("mpiSeconds").getAsDouble() > 0)
        .map(region -> Verdict.fields(region, "name", "calls"))
        .containsExactly("whole 2", "round " + 2 * ROUNDS);
    assertThat(verdict.first()).startsWith("deadlock");
  }

  @OnOneLibrary
  void theExactModeTellsLikeCallsApartAndPollsShareARecord(MpiLauncher launcher)
      throws IOException {
    assertThat(job(launcher, 1, "EXACT").run().assertSuccess().stdout())
        .doesNotContain("StackCalls", "TraceCalls");

    boolean[] choices = CountedJobs.choices();
    long firsts = IntStream.range(0, ROUNDS).filter(round -> choices[round]).count();
    assertThat(rows(Verdict.of(folder)))
        .containsExactlyInAnyOrder(
            row("MPI_Allreduce", firsts, 8),
            row("MPI_Allreduce", ROUNDS - firsts, 8),
            row("MPI_Iprobe", 2 * CountedJobs.POLLS, 0));
    List<Entry> polls =
        RankFile.in(folder).get(0).entries(RankFile.CALLS).stream()
            .filter(entry -> entry.type() == POLLS)
            .toList();
    assertThat(polls).as("a pause begins a new record").hasSizeBetween(2, CountedJobs.POLLS / 10);
    assertThat(polls.stream().mapToInt(Entry::sequence).sum()).isEqualTo(2 * CountedJobs.POLLS);
  }
}
