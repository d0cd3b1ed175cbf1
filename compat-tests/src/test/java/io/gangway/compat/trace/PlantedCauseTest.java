package io.gangway.compat.trace;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.RunningJob;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Real jobs get the right verdict first, with their own clocks and with skewed ones. */
@Tag("slow")
class PlantedCauseTest {
  /** A trace that got the wrong verdict is kept. */
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerFamily#launchers")
  @interface OnEachFamily {}

  /** For a cause that lies in the program or the JVM, and not in a protocol or a launcher. */
  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OneLibrary#launchers")
  @interface OnOneLibrary {}

  private JobBuilder job(MpiLauncher launcher, int ranks, String name) {
    return launcher
        .job()
        .java(ranks, PlantedJobs.class, name)
        .environment("GANGWAY_TRACE", folder.toString())
        .environment("GANGWAY_TRACE_SIZE", "4m");
  }

  private void onBothClocks(Consumer<Verdict> check) throws IOException {
    check.accept(Verdict.of(folder));
    for (RankFile file : RankFile.in(folder)) {
      file.skewClocks();
    }
    Verdict skewed = Verdict.of(folder);
    assertThat(skewed.json().getAsJsonObject("clocks").get("shared").getAsBoolean()).isFalse();
    check.accept(skewed);
  }

  private JsonObject first(Verdict verdict, String expected) {
    assertThat(verdict.first()).as("%s%n%s", folder, verdict.text()).matches(expected);
    return verdict.list("findings").get(0);
  }

  private void expectDelay(JobBuilder job, String expected, String method, String waiters)
      throws IOException {
    job.run().assertSuccess();
    onBothClocks(
        verdict -> {
          JsonObject found = first(verdict, expected);
          assertThat(found.get("seconds").getAsDouble())
              .isGreaterThan(PlantedJobs.DELAY_MILLIS / 2e3);
          assertThat(found.get("site").getAsString()).contains("PlantedJobs." + method + "(");
          assertThat(found.get("waiters").toString()).isEqualTo(waiters);
        });
  }

  /** Lets the job hang for a while, and then stops it. */
  private static void hang(JobBuilder builder, Consumer<RunningJob> stop)
      throws InterruptedException {
    try (RunningJob job = builder.start()) {
      job.awaitOutput(PlantedJobs.HANGING + 0);
      job.awaitOutput(PlantedJobs.HANGING + 1);
      Thread.sleep(PlantedJobs.DELAY_MILLIS);
      stop.accept(job);
      job.await();
    }
  }

  @OnOneLibrary
  void aLateSender(MpiLauncher launcher) throws IOException {
    expectDelay(job(launcher, 2, "late-sender"), "late-sender 1 computing", "passDown", "[0]");
    assertThat(Verdict.of(folder).list("findings").get(0).get("region").getAsString())
        .isEqualTo("prepare <input>");
  }

  @OnEachFamily
  void aLateReceiver(MpiLauncher launcher) throws IOException {
    expectDelay(
        job(launcher, 2, "late-receiver"), "late-receiver 1 computing", "receiveLate", "[0]");
  }

  @OnEachFamily
  void aSenderThatComputesWithProgressOff(MpiLauncher launcher) throws IOException {
    JobBuilder job =
        job(launcher, 2, "computing-sender").tcp().environment("GANGWAY_PROGRESS", "off");
    expectDelay(job, "stalled-transfer 1 computing", "computeWhileSending", "[0]");
  }

  @OnOneLibrary
  void aCollectorPause(MpiLauncher launcher) throws IOException {
    expectDelay(job(launcher, 2, "collector"), "late-sender 1 gc", "passDown", "[0]");
  }

  @OnOneLibrary
  void firstTouchPageFaults(MpiLauncher launcher) throws IOException {
    expectDelay(job(launcher, 2, "page-faults"), "late-sender 1 page-faults", "passDown", "[0]");
  }

  @OnOneLibrary
  void aStragglerAtABarrier(MpiLauncher launcher) throws IOException {
    expectDelay(
        job(launcher, 3, "straggler"), "late-to-collective 1 computing", "straggle", "[0,2]");
  }

  @OnOneLibrary
  void aDelayPassedAlongThreeRanks(MpiLauncher launcher) throws IOException {
    expectDelay(job(launcher, 3, "late-sender"), "late-sender 2 computing", "passDown", "[0,1]");
  }

  @OnOneLibrary
  void haloRequestsOpenAcrossABarrier(MpiLauncher launcher) throws IOException {
    job(launcher, 2, "halo")
        .tcp()
        .environment("GANGWAY_PROGRESS", "off")
        .environment("GANGWAY_TRACE_SIZE", "16m")
        .run()
        .assertSuccess();
    // Both ranks do the same, so either may have more open.
    onBothClocks(
        verdict ->
            assertThat(first(verdict, "pending-traffic [01] .*").get("site").getAsString())
                .contains("barrierInsideHalo"));
  }

  @OnEachFamily
  void aWrongTagInAJobThatIsKilled(MpiLauncher launcher) throws Exception {
    hang(
        job(launcher, 2, "wrong-tag"),
        job -> job.processes().forEach(ProcessHandle::destroyForcibly));
    onBothClocks(
        verdict -> {
          first(verdict, "unmatched 1 .*");
          assertThat(verdict.list("neverReceived"))
              .map(stray -> Verdict.fields(stray, "from", "to", "tag", "wantedTag"))
              .contains("1 0 8 7");
        });
  }

  @OnEachFamily
  void aDeadlockThatIsTerminated(MpiLauncher launcher) throws Exception {
    expectDeadlock(launcher, "TERM");
  }

  @OnEachFamily
  void aDeadlockThatIsInterruptedWithCtrlC(MpiLauncher launcher) throws Exception {
    expectDeadlock(launcher, "INT");
  }

  private void expectDeadlock(MpiLauncher launcher, String signal) throws Exception {
    hang(job(launcher, 2, "deadlock"), job -> job.signal(signal));
    onBothClocks(
        verdict -> {
          JsonObject found = first(verdict, "deadlock [01] .*");
          assertThat(found.getAsJsonArray("cycle"))
              .map(Object::toString)
              .containsAll(List.of("0", "1"));
          assertThat(found.get("site").getAsString()).contains("receiveFirst");
        });
  }

  @OnEachFamily
  void aHealthyJobGetsNoAlarm(MpiLauncher launcher) throws IOException {
    job(launcher, 2, "healthy").run().assertSuccess();
    onBothClocks(
        verdict -> {
          // A busy machine does take a rank's core away, and saying so is right.
          assertThat(verdict.list("findings"))
              .as("%s%n%s", folder, verdict.text())
              .allMatch(found -> found.get("reason").getAsString().equals("descheduled"));
          assertThat(verdict.total("messages")).isEqualTo(2 * 125);
          assertThat(verdict.total("collectives")).isGreaterThanOrEqualTo(125);
        });
  }
}
