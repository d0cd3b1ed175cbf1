package io.gangway.analysis;

import static io.gangway.analysis.SimulatedJob.MS;
import static io.gangway.analysis.SimulatedJob.WORLD;
import static io.gangway.analysis.SimulatedRank.COLLECTIVE;
import static io.gangway.analysis.SimulatedRank.COMPLETE;
import static io.gangway.analysis.SimulatedRank.ENGINE;
import static io.gangway.analysis.SimulatedRank.POLLS;
import static io.gangway.analysis.SimulatedRank.RECEIVE;
import static io.gangway.analysis.SimulatedRank.SEND;
import static io.gangway.analysis.SimulatedRank.WAIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.within;

import io.gangway.analysis.SimulatedJob.Clocks;
import io.gangway.analysis.SimulatedJob.Launch;
import io.gangway.analysis.SimulatedRank.Posted;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every archive here is read back, and validated, by OTF2's own {@code otf2-print}. */
class Otf2Test {
  @TempDir Path folder;

  private PrintedArchive export() throws Exception {
    return PrintedArchive.of(folder, folder.resolve("otf2"));
  }

  private static void collective(
      SimulatedRank rank, String function, int comm, int root, int request) {
    int sequence = rank.file.nextSequence(COLLECTIVE, comm, 0, 0);
    rank.record(COLLECTIVE, 0, function, comm, request, root, 0, 64, sequence);
    rank.compute(10 * MS).leave();
  }

  private static void message(
      SimulatedRank from, SimulatedRank to, int comm, int dest, int source) {
    from.end(from.begin(SEND, 0, comm, dest, 9, 16));
    Posted receive = to.begin(RECEIVE, 0, comm, source, 9, 16);
    to.until(from.now + 5000).end(receive);
  }

  @OnBothClocks
  void holdsCallsMessagesRegionsAndLinesOnOneClock(Clocks clocks) throws Exception {
    SimulatedJob job = new SimulatedJob(folder, 3, clocks).steps(10);
    SimulatedRank late = job.rank(2);
    late.region("outer", () -> late.region("r\u00e9gion\0<b>", () -> late.collect(400 * MS)));
    job.message(2, 0, 5, 100);
    late.pauseInTracer(MS);
    job.barrier().finish();
    PrintedArchive archive = export();

    assertThat(archive.remarks().get(0)).contains("traces.otf2");
    assertThat(archive.backwards()).isLessThanOrEqualTo(clocks == Clocks.SHARED ? 0 : MS / 20);
    assertThat(archive.counts())
        .containsEntry("MPI_ISEND", 30L)
        .containsEntry("MPI_ISEND_COMPLETE", 30L)
        .containsEntry("MPI_IRECV_REQUEST", 30L)
        .containsEntry("MPI_IRECV", 30L)
        .containsEntry("MPI_SEND", 1L)
        .containsEntry("MPI_RECV", 1L)
        .containsEntry("MPI_COLLECTIVE_END", 6L);
    assertThat(archive.messages()).hasSize(31).contains("2>0 MPI_COMM_WORLD tag 5, 100 B");
    assertThat(archive.paths(2))
        .contains(
            "program/outer/r\u00e9gion?<b>/collector: G1 Old Generation",
            "program/" + SimulatedRank.site(2) + "/MPI_Send",
            "program/tracer: stack walk");
    assertThat(archive.nanosIn(0, "MPI_Recv")).isCloseTo(400 * MS, within(MS));
    assertThat(archive.nanosIn(2, "collector: G1 Old Generation")).isCloseTo(400 * MS, within(MS));
    assertThat(archive.text())
        .containsPattern("SOURCE_CODE_LOCATION.*\"Solver.java:102\"")
        .containsPattern("Name: \"MPI_Barrier\".*Role: BARRIER, Paradigm: \"?MPI.*File: \"MPI\"")
        .containsPattern("Name: \"MPI Rank 2\".*Parent: \"node::node2?\"");
  }

  @Test
  void countsRanksWithinEachCommunicator() throws Exception {
    SimulatedJob job = new SimulatedJob(folder, 3, Clocks.SHARED);
    int reversed = 2;
    int across = 3;
    for (SimulatedRank rank : job.ranks()) {
      rank.file.communicator(WORLD, 2, -1, 3);
      rank.file.define(5, reversed, "reversed");
      // Rank 0 is on one side, and ranks 1 and 2 are on the other.
      int own = Math.min(rank.id, 1);
      rank.file.define(4, across, 0, "", 1, own, 1, 1 + own, 1, 1 - own, 1, 2 - own);
      rank.file.define(5, across, "across");
      collective(rank, "MPI_Comm_split", WORLD, -2, 0);
      collective(rank, "MPI_Bcast", reversed, 0, 0);
      collective(rank, "MPI_Reduce", across, rank.id == 0 ? 1 : -2, 0);
      collective(rank, "MPI_Iallreduce", WORLD, -2, 77);
      rank.record(WAIT, 0, "MPI_Wait", 0, 77, 0, 0, 0, 0);
      rank.record(COMPLETE, 0, "", 0, 77, 0, 0, 0, 0);
      rank.leave();
    }
    message(job.rank(0), job.rank(2), reversed, 0, 2);
    message(job.rank(0), job.rank(2), across, 1, 0);
    job.finish();
    PrintedArchive archive = export();

    assertThat(archive.messages())
        .containsExactlyInAnyOrder("0>2 reversed tag 9, 16 B", "0>2 across tag 9, 16 B");
    assertThat(archive.text())
        .containsPattern("MPI_SEND .*Receiver: 0 .*\"reversed\"")
        .containsPattern("COMM .*\"reversed\".*Parent: \"MPI_COMM_WORLD\"")
        .containsPattern("_END +2 .*BCAST.*\"reversed\".*Root: 0 .*Sent: 64, Received: 0")
        .containsPattern("_END +0 .*BCAST.*\"reversed\".*Root: 0 .*Sent: 0, Received: 64")
        .containsPattern("_END +0 .*REDUCE.*\"across\".*Root: 1 ")
        .containsPattern("_END +1 .*REDUCE.*\"across\".*Root: THIS_GROUP")
        .containsPattern("_END +2 .*REDUCE.*\"across\".*Root: SELF")
        .containsPattern("NON_BLOCKING_COLLECTIVE_COMPLETE +1 .*ALLREDUCE");
    assertThat(archive.paths(1)).contains("program/" + SimulatedRank.site(1) + "/MPI_Comm_split");
  }

  @Test
  void threadsTheEngineAndLoopsOfTestsStillNest() throws Exception {
    SimulatedJob job = new SimulatedJob(folder, 2, Clocks.SHARED).barrier();
    SimulatedRank receiver = job.rank(1);
    Posted unawaited = receiver.start(RECEIVE, WORLD, 0, 1, 8);
    job.send(0, 1, 1, 8);
    receiver.poll(ENGINE, 5 * MS, 10).complete(unawaited);
    receiver.poll(POLLS, MS, 1000);
    receiver.region("begun amid tests", () -> receiver.poll(POLLS, MS, 1000).compute(20 * MS));
    job.rank(0).file.define(3, 2, "worker");
    job.rank(0).thread = 2;
    job.message(0, 1, 2, 8);
    job.rank(0).thread = 1;
    job.barrier().finish();
    PrintedArchive archive = export();

    assertThat(archive.messages()).hasSize(2);
    assertThat(archive.remarks()).anyMatch(remark -> remark.contains("Several threads"));
    assertThat(archive.paths(1))
        .contains("program/MPI_Test (by Gangway)", "program/MPI_Test", "program/begun amid tests");
    assertThat(archive.nanosIn(1, "MPI_Test")).isEqualTo(2 * MS);
    assertThat(archive.paths(1L << 32)).contains("thread/" + SimulatedRank.site(0) + "/MPI_Send");
    assertThat(archive.text().lines().filter(line -> line.startsWith("LOCATION ")))
        .hasSize(3)
        .anyMatch(line -> line.contains("\"worker\""));
  }

  @Test
  void leavesOutWhatIsHalfThereAndSaysSo() throws Exception {
    SimulatedJob job = new SimulatedJob(folder, 4, new Launch(Clocks.DRIFTING, 150, 4000, 0, ""));
    job.steps(30);
    for (int extra = 0; extra < 20; extra++) {
      job.message(0, 1, 3, 8);
    }
    job.steps(2).send(0, 1, 7, 10);
    job.rank(0).enterCollective("MPI_Barrier", WORLD, true);
    job.killAfter(200 * MS);
    Files.delete(SimulatedJob.path(folder, 2, 0));
    PrintedArchive archive = export();

    assertThat(archive.messages())
        .contains("3>0 MPI_COMM_WORLD tag 0, 800 B")
        .noneMatch(message -> message.contains("tag 7") || message.contains("2>"));
    assertThat(String.join(" ", archive.remarks()))
        .containsPattern("only the calls of \\d+ messages and 2 collectives")
        .contains("lacks 1 rank without a trace", "begins with the oldest calls");
  }

  @Test
  void eventsAndDefinitionsSpanSeveralChunks() throws Exception {
    SimulatedJob job = new SimulatedJob(folder, 200, new Launch(Clocks.SHARED, 16_100, 8, 0, "1"));
    job.ranks().forEach(rank -> rank.region(rank.id + "x".repeat(1500), () -> rank.compute(1)));
    for (int tag = 0; tag < 8000; tag++) {
      job.message(0, 1, tag, 8);
    }
    job.finish();
    PrintedArchive archive = export();

    assertThat(Files.size(folder.resolve("otf2/traces/0.evt"))).isGreaterThan(256 << 10);
    assertThat(Files.size(folder.resolve("otf2/traces.def"))).isGreaterThan(256 << 10);
    assertThat(archive.messages()).hasSize(8000).doesNotHaveDuplicates();
    assertThat(archive.paths(199)).contains("program/199" + "x".repeat(1500));
  }

  @Test
  void exportsAPeruseLog() throws Exception {
    Path log = Files.writeString(folder.resolve("log"), TextLogTest.LOG);
    assertThat(PrintedArchive.of(log, folder.resolve("otf2")).messages()).isNotEmpty();
  }

  @Test
  void refusesATraceWithoutCalls() throws IOException {
    new SimulatedJob(folder, 2, Clocks.SHARED).killAfter(50 * MS);
    try (Explanation explanation =
        Explanation.of(folder, 1, Explanation.DEFAULT_MIN_DELAY, done -> {})) {
      assertThatIOException()
          .isThrownBy(() -> explanation.writeOtf2(folder.resolve("otf2"), done -> {}))
          .withMessageContaining("holds no single calls");
    }
    assertThat(folder.resolve("otf2")).doesNotExist();
  }
}
