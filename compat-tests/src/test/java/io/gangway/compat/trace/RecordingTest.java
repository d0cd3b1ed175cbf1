package io.gangway.compat.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.analysis.Explanation;
import io.gangway.compat.trace.RankFile.Entry;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What goes into a trace, and what happens when it cannot. */
@Tag("slow")
class RecordingTest {
  private static final int RETURN = 8;
  private static final int POLLS = 9;
  private static final int ENGINE = 10;
  private static final int REGION_BEGIN = 11;
  private static final int PAUSE = 13;
  private static final int USAGE = 32;

  @TempDir Path folder;

  private static JobBuilder job(MpiLauncher launcher, String name, Path trace) {
    return launcher.job().java(2, RecordedJobs.class, name, trace.toString());
  }

  private static JobBuilder job(String name, Path trace) {
    return job(MpiLauncher.all().get(0), name, trace);
  }

  private static List<String> messages(Verdict verdict) {
    return verdict.list("messages").stream()
        .map(message -> Verdict.fields(message, "from", "to", "tag", "bytes"))
        .toList();
  }

  @Test
  void theJvmTakesTheDirectivesThatKeepATraceCheap() {
    assertThat(job("directives", folder).run().assertSuccess().output())
        .contains("-io/gangway/internal/tracing/Tracer.started");
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerFamily#launchers")
  void everyKindOfCallIsRecordedAndMatched(MpiLauncher launcher) throws IOException {
    Path trace = folder.resolve("a new/folder");
    job(launcher, "everything", trace).run().assertSuccess();

    Verdict verdict = Verdict.of(trace);
    assertThat(messages(verdict))
        .as(verdict.text())
        .containsExactlyInAnyOrder(
            "0 1 1 1",
            "0 1 2 2",
            "0 1 3 3",
            "0 1 4 4",
            "0 1 5 5",
            "0 1 5 5",
            "0 1 6 6",
            "0 1 7 7",
            "0 1 8 8",
            "0 1 9 9",
            "0 1 10 10",
            "0 1 11 11",
            "1 0 11 11",
            "1 0 12 12",
            "0 1 13 13",
            "0 1 14 14");
    assertThat(verdict.list("neverReceived")).isEmpty();
    assertThat(verdict.json().getAsJsonObject("clocks").get("shared").getAsBoolean())
        .as("nothing ends before its other side has begun")
        .isTrue();
    assertThat(verdict.list("messages"))
        .map(message -> Verdict.fields(message, "tag", "communicator"))
        .contains("12 reversed <b>");
    assertThat(verdict.list("collectives"))
        .map(collective -> Verdict.fields(collective, "function"))
        .contains("MPI_Comm_idup", "MPI_Comm_split", "MPI_Bcast", "MPI_Ibarrier", "MPI_Allreduce");

    RankFile receiver = RankFile.in(trace).get(1);
    List<Entry> calls = receiver.entries(RankFile.CALLS);
    assertThat(receiver.state()).as("finalized").isEqualTo(1);
    assertThat(receiver.launcher())
        .matches("[1-9]\\d* [1-9]\\d*")
        .isEqualTo(RankFile.in(trace).get(0).launcher());
    assertThat(calls).map(Entry::type).contains(ENGINE, REGION_BEGIN, PAUSE);
    assertThat(calls).map(Entry::name).contains("r\u00e9gion", "Mpi.callNative", "MPI_Finalize");
    assertThat(calls).map(Entry::site).anyMatch(site -> site.contains("receiveInEveryWay("));
    assertThat(calls.stream().filter(call -> call.type() <= 6 && (call.flags() & 1) == 0))
        .as("each call returns")
        .hasSameSizeAs(calls.stream().filter(call -> call.type() == RETURN).toList());
    assertThat(receiver.entries(RankFile.SAMPLES))
        .anyMatch(
            sample -> sample.type() == USAGE && sample.thread() == 1 && sample.sequence() > 0);
    assertThat(calls.stream().filter(call -> call.type() == POLLS)).hasSizeLessThan(1000);
    assertThat(Files.size(receiver.path())).as("the unused part is cut off").isLessThan(20 << 20);
  }

  @Test
  void aProgramOfTheMpiPackageIsRecordedWithItsOwnSites() throws IOException {
    MpiLauncher.all()
        .get(0)
        .job()
        .java(2, ClassicJob.class)
        .environment("GANGWAY_TRACE", folder.toString())
        .run()
        .assertSuccess();

    assertThat(messages(Verdict.of(folder))).containsExactly("0 1 9 12");
    assertThat(RankFile.in(folder).get(0).entries(RankFile.CALLS))
        .anyMatch(call -> call.site().contains("ClassicJob.main("));
  }

  @Test
  void threadsShareOneTrace() throws IOException {
    job("threads", folder).run().assertSuccess();

    assertThat(messages(Verdict.of(folder)))
        .hasSize(RecordedJobs.THREADS * RecordedJobs.MESSAGES_PER_THREAD)
        .containsOnly("0 1 1 1", "0 1 2 2", "0 1 3 3", "0 1 4 4");
    assertThat(
            RankFile.in(folder).get(0).entries(RankFile.CALLS).stream()
                .filter(call -> call.type() == REGION_BEGIN)
                .map(call -> call.thread() + call.name())
                .distinct())
        .hasSize(RecordedJobs.THREADS);
  }

  @Test
  void aFullFileKeepsTheNewestEventsAndReportsTheLoss() throws IOException {
    job("many", folder).environment("GANGWAY_TRACE_SIZE", " 256 KiB").run().assertSuccess();

    for (RankFile file : RankFile.in(folder)) {
      assertThat(Files.size(file.path())).isLessThanOrEqualTo(256 << 10);
    }
    Verdict verdict = Verdict.of(folder);
    assertThat(messages(verdict)).hasSizeBetween(100, RecordedJobs.MANY / 2).contains("0 1 33 33");
    assertThat(verdict.list("neverReceived")).isEmpty();
    assertThat(verdict.json().get("notes").toString()).contains("outgrew its file");
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OneLibrary#launchers")
  void aLaterRunNeitherOverwritesNorJoinsAnEarlierOne(MpiLauncher launcher) throws IOException {
    job(launcher, "everything", folder).run().assertSuccess();
    Path earlier = RankFile.in(folder).get(0).path();
    byte[] before = Files.readAllBytes(earlier);

    assertThat(job(launcher, "abort", folder).run().exitCode()).isEqualTo(3);

    assertThat(earlier).hasBinaryContent(before);
    assertThat(RankFile.in(folder)).map(RankFile::state).containsExactlyInAnyOrder(1, 1, 0, 3);
    assertThat(messages(Verdict.of(folder))).isEmpty();
    assertThat(messages(Verdict.of(folder, 2, Explanation.DEFAULT_MIN_DELAY))).hasSize(16);
  }

  @Test
  void aFolderThatCannotBeMadeStopsOnlyTheTracing() throws IOException {
    Path file = Files.createFile(folder.resolve("file"));

    JobResult result = job("everything", file.resolve("trace")).run().assertSuccess();

    assertOneNoticeEach(result, "Not a directory");
  }

  @Test
  void aFullDiskStopsOnlyTheTracing() throws Exception {
    assumeTrue(
        succeeds("mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", folder.toString()),
        "a small file system can be mounted only by root, outside most containers");
    try {
      assertOneNoticeEach(job("everything", folder).run().assertSuccess(), "No space left");
      assertThat(folder).as("the space is given back").isEmptyDirectory();
    } finally {
      assertThat(succeeds("umount", "--lazy", folder.toString())).isTrue();
    }
  }

  @Test
  void aBadSizeIsRefusedBeforeMpiStarts() {
    JobResult result = job("barrier", folder).environment("GANGWAY_TRACE_SIZE", "5 tons").run();

    assertThat(result.exitCode()).isNotZero();
    assertThat(result.stderr()).contains("GANGWAY_TRACE_SIZE", "\"5 tons\"", "256k to 1g");
    assertThat(folder).isEmptyDirectory();
  }

  private static void assertOneNoticeEach(JobResult result, String cause) {
    assertThat(result.stdout().lines().filter(RecordedJobs.DONE::equals)).hasSize(2);
    assertThat(result.stderr().lines().filter(line -> line.startsWith("gangway:")))
        .hasSize(2)
        .allMatch(line -> line.contains("cannot record a trace") && line.contains(cause));
  }

  private static boolean succeeds(String... command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).inheritIO().start();
    return process.waitFor(30, TimeUnit.SECONDS) && process.exitValue() == 0;
  }
}
