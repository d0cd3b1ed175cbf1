package io.gangway.analysis;

import static io.gangway.analysis.SimulatedJob.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import io.gangway.analysis.SimulatedJob.Clocks;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TraceFolderTest {
  @TempDir Path folder;

  private void run(Clocks clocks, long started, String id, int straggler) {
    SimulatedJob job =
        new SimulatedJob(folder, 3, new SimulatedJob.Launch(clocks, 600, 100, started, id))
            .steps(20);
    job.rank(straggler).collect(300 * MS);
    job.barrier().steps(20).finish();
  }

  private Path file(int rank) {
    return SimulatedJob.path(folder, rank, 0);
  }

  private void overwrite(int rank, long offset, byte... bytes) throws IOException {
    try (FileChannel channel = FileChannel.open(file(rank), StandardOpenOption.WRITE)) {
      channel.write(ByteBuffer.wrap(bytes), offset);
    }
  }

  private long callRecord(int rank, int number) throws IOException {
    return ByteBuffer.wrap(Files.readAllBytes(file(rank)))
            .order(ByteOrder.LITTLE_ENDIAN)
            .getLong(192)
        + 48L * number;
  }

  @ParameterizedTest
  @CsvSource({"node%d,false", "node%d/trace,false", "node%d,true"})
  void readsWhatWasGatheredIntoAFolderForEachHost(String pattern, boolean sharedDisk)
      throws IOException {
    run(Clocks.DRIFTING, 0, "", 2);
    Path gathered = folder.resolve("gathered");
    for (int host = 0; host < 3; host++) {
      Path own = Files.createDirectories(gathered.resolve(pattern.formatted(host)));
      for (int rank = 0; rank < 3; rank++) {
        if (sharedDisk || rank == host) {
          Files.copy(file(rank), own.resolve(file(rank).getFileName()));
        }
      }
    }
    assertThat(Report.of(gathered).verdicts()).containsExactly("late-to-collective 2 gc");
    assertThat(Report.of(gathered).text()).doesNotContain("2 runs", "3 runs", "no trace of");
  }

  @ParameterizedTest
  @CsvSource({
    "a/%s,cut",
    "z/%s,cut",
    "a/%s,zeros",
    "a/%s,earlier",
    "m/copy-%s,cut",
    "m/x-%s,earlier"
  })
  void readsTheWholeCopyOfAFile(String pattern, String flaw) throws IOException {
    run(Clocks.SHARED, 0, "", 1);
    String whole = Report.of(folder).text();
    Path gathered = folder.resolve("gathered");
    Path good = Files.createDirectories(gathered.resolve("m"));
    for (int rank = 0; rank < 3; rank++) {
      Files.copy(file(rank), good.resolve(file(rank).getFileName()));
    }
    byte[] bytes = Files.readAllBytes(file(1));
    int cut = (int) callRecord(1, 30);
    switch (flaw) {
      case "cut" -> bytes = Arrays.copyOf(bytes, cut);
      case "zeros" -> Arrays.fill(bytes, cut, bytes.length, (byte) 0);
      default ->
          ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(20, 0).putLong(208, 30);
    }
    Path copy = gathered.resolve(pattern.formatted(file(1).getFileName()));
    Files.createDirectories(copy.getParent());
    Files.write(copy, bytes);
    assertThat(Report.of(gathered).text()).isEqualTo(whole);
    if (copy.getParent().equals(good)) {
      assertThat(Report.of(copy).text()).isEqualTo(whole);
    }
  }

  @Test
  void readsTheStoredSampleOfVersionOne() {
    Report report = Report.of(Path.of("src/test/resources/traces/version-1"));
    report.only("late-sender 1 gc", 0.3, 0);
    assertThat(report.list("findings").get(0).get("region").getAsString()).isEqualTo("assemble");
  }

  @Test
  void readsTheStoredSampleOfVersionTwo() {
    Report report = Report.of(Path.of("src/test/resources/traces/version-2"));
    assertThat(report.text()).contains("outgrew its file", "exchange");
    assertThat(report.row("MPI_Send").get("calls").getAsLong()).isEqualTo(5000);
    assertThat(report.row("MPI_Recv").get("bytes").getAsLong()).isEqualTo(40_000);
    JsonObject finding = report.list("findings").get(0);
    assertThat(report.verdicts().get(0)).isEqualTo("imbalance 1 computing");
    assertThat(finding.get("site").getAsString()).contains("Sample.java:");
    assertThat(finding.get("methods").toString()).contains("Sample.refine");
  }

  @OnBothClocks
  void picksTheNewestRunAndSaysSo(Clocks clocks) {
    run(clocks, 0, "", 0);
    run(clocks, 5000 * MS, "", 1);
    assertThat(Report.of(folder).verdicts()).containsExactly("late-to-collective 1 gc");
    assertThat(Report.of(folder).text()).contains("holds 2 runs. This is the newest");
    assertThat(Report.of(folder, 2).verdicts()).containsExactly("late-to-collective 0 gc");
    assertThat(Report.of(file(2)).verdicts()).containsExactly("late-to-collective 0 gc");
    assertThatThrownBy(() -> Report.of(folder, 3)).hasMessageContaining("no run 3");
  }

  @OnBothClocks
  void neverFillsAMissingRankFromAnotherRun(Clocks clocks) throws IOException {
    run(clocks, 0, "", 0);
    run(clocks, 5000 * MS, "", 1);
    Files.delete(SimulatedJob.path(folder, 2, 5000 * MS));
    Report report = Report.of(folder);
    assertThat(report.verdicts()).containsExactly("late-to-collective 1 gc");
    assertThat(report.text()).contains("There is no trace of rank 2");
  }

  @Test
  void tellsSimultaneousJobsApartByTheirIds() throws IOException {
    run(Clocks.SHARED, 0, "a", 0);
    run(Clocks.SHARED, 10 * MS, "b", 1);
    Files.delete(SimulatedJob.path(folder, 2, 10 * MS));
    assertThat(Report.of(folder).json().get("tracedRanks").getAsInt()).isEqualTo(2);
  }

  @Test
  void blamesNobodyElseForAMissingRank() throws IOException {
    run(Clocks.SHARED, 0, "", 1);
    Files.delete(file(1));
    Report report = Report.of(folder);
    report.assertNoAlarm();
    assertThat(report.text())
        .contains(
            "spent 300 ms in MPI_Barrier, and the other side of that call is not in the trace");
  }

  @Test
  void usesWhatPrecedesACut() throws IOException {
    run(Clocks.SHARED, 0, "", 1);
    Files.write(file(1), Arrays.copyOf(Files.readAllBytes(file(1)), (int) callRecord(1, 250) + 17));
    Report report = Report.of(folder);
    report.only("late-to-collective 1 gc", 0.3, 0, 2);
    assertThat(report.text()).contains("The file of rank 1 is damaged or cut off: 122 events");
  }

  @Test
  void usesWhatFollowsEarlyDamage() throws IOException {
    run(Clocks.SHARED, 0, "", 1);
    overwrite(1, callRecord(1, 30), new byte[500]);
    Report report = Report.of(folder);
    report.only("late-to-collective 1 gc", 0.3, 0, 2);
    assertThat(report.text()).contains("damaged or cut off: 41 events");
  }

  @Test
  void ignoresARecordThatAKillLeftHalfWritten() throws IOException {
    run(Clocks.SHARED, 0, "", 1);
    String whole = Report.of(folder).text();
    overwrite(1, callRecord(1, 372), "half a record".getBytes(StandardCharsets.US_ASCII));
    assertThat(Report.of(folder).text()).isEqualTo(whole);
  }

  @Test
  void namesWhatIsWrongWithAFileItSkips() throws IOException {
    run(Clocks.SHARED, 0, "", 1);
    overwrite(0, 8, (byte) 3);
    Files.write(file(2), new byte[10]);
    assertThat(Report.of(folder).text()).contains("format version 3", "cut off within its header");
    overwrite(1, 0, (byte) 0);
    assertThatThrownBy(() -> Report.of(folder))
        .hasMessageContaining("does not begin like a Gangway trace");
  }

  @Test
  void saysWhenThereIsNothingToRead() {
    assertThatThrownBy(() -> Report.of(folder)).hasMessageContaining("holds no trace files");
    assertThatThrownBy(() -> Report.of(folder.resolve("typo")))
        .hasMessageEndingWith("typo does not exist");
  }
}
