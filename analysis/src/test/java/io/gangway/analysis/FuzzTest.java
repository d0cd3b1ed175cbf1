package io.gangway.analysis;

import static io.gangway.analysis.SimulatedJob.MS;
import static io.gangway.analysis.SimulatedJob.WORLD;
import static io.gangway.analysis.SimulatedRank.RECEIVE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.gangway.analysis.SimulatedJob.Clocks;
import io.gangway.analysis.SimulatedRank.Posted;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever the input, the result is a report in every form or a refusal with a message. */
class FuzzTest {
  private static final int ROUNDS = Integer.getInteger("gangway.test.fuzzRounds", 400);
  private static final long[] EDGES = {
    0,
    1,
    2,
    3,
    -1,
    -2,
    64,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    Long.MAX_VALUE,
    Long.MIN_VALUE,
    1L << 54
  };

  @TempDir Path folder;

  private boolean explains(Path path, int seed) throws IOException {
    try {
      Report report = Report.of(path);
      assertThat(JsonParser.parseString(report.chrome()).isJsonObject()).isTrue();
      assertThat(report.list("findings")).allMatch(finding -> finding.get("rank").getAsInt() >= 0);
      if (seed % 4 == 0) {
        export(path, folder.resolve("otf2-" + seed));
      }
      return true;
    } catch (UncheckedIOException refusal) {
      assertThat(refusal).as("seed " + seed).hasMessageContaining(path.toString());
      return false;
    } catch (RuntimeException e) {
      throw new AssertionError("seed " + seed, e);
    }
  }

  private static void export(Path path, Path archive) throws IOException {
    try (Explanation explanation =
        Explanation.of(path, 1, Explanation.DEFAULT_MIN_DELAY, done -> {})) {
      explanation.writeOtf2(archive, done -> {});
      assertThat(archive.resolve("traces.otf2")).isNotEmptyFile();
    } catch (IOException refusal) {
      assertThat(refusal).hasMessageContaining("holds no single calls");
    }
  }

  @OnBothClocks
  void damagedTraces(Clocks clocks) throws IOException {
    SimulatedJob job =
        new SimulatedJob(folder, 3, new SimulatedJob.Launch(clocks, 48, 60, 0, "")).steps(3);
    job.rank(1)
        .region("r", () -> job.rank(1).collect(300 * MS))
        .poll(SimulatedRank.POLLS, MS, 1000)
        .pauseInTracer(MS);
    job.message(1, 0, 5, 100_000);
    Posted[][] halos = job.startRing(1_000_000);
    job.rank(0).peruse(halos[0][0].time(), 64, halos[0][0], 1);
    job.rank(0).peruse(halos[0][0].time(), 68, halos[0][0], 1);
    job.barrier(30 * MS).ranks().forEach(rank -> rank.await(0, halos[rank.id]));
    job.send(0, 1, 7, 10);
    job.rank(0).enterCollective("MPI_Barrier", WORLD, true);
    job.rank(1).begin(RECEIVE, 0, WORLD, 0, 8, 10);
    job.rank(2).begin(RECEIVE, 0, WORLD, -1, -1, 10);
    job.killAfter(200 * MS);
    TraceFileWriter counted = job.rank(1).file;
    counted.beginTotals(job.rank(1).clock(5 * MS), 0, 300 * MS);
    counted.total(0, TraceFileWriter.pair(4, 1), 0, 40 * MS, job.rank(1).clock(400 * MS));
    counted.total(counted.name("MPI_Send"), 0, 5000, 40 * MS, 100_000, 100_000, MS, 4000);
    counted.total(counted.name("r"), TraceFileWriter.pair(2, 1), 1, 0, job.rank(1).clock(9 * MS));
    List<byte[]> originals = new ArrayList<>();
    for (int rank = 0; rank < 3; rank++) {
      originals.add(Files.readAllBytes(SimulatedJob.path(folder, rank, 0)));
    }
    int explained = 0;
    for (int seed = 0; seed < ROUNDS; seed++) {
      Random random = new Random(seed * 7919L);
      for (int rank = 0; rank < 3; rank++) {
        Files.write(SimulatedJob.path(folder, rank, 0), damage(originals.get(rank), random));
      }
      explained += explains(folder, seed) ? 1 : 0;
    }
    assertThat(explained).isGreaterThan(ROUNDS * 9 / 10);
  }

  private static byte[] damage(byte[] original, Random random) {
    ByteBuffer bytes = ByteBuffer.wrap(original.clone()).order(ByteOrder.LITTLE_ENDIAN);
    int calls = (int) bytes.getLong(192);
    for (int left = random.nextInt(8); left > 0; left--) {
      int at =
          -4
              & switch (random.nextInt(8)) {
                case 0 -> random.nextInt(408);
                case 1 -> 4096 + random.nextInt(400);
                case 3 -> 5632 + random.nextInt(192);
                case 2 -> random.nextInt(6144, calls);
                default -> random.nextInt(calls, original.length - 8);
              };
      switch (random.nextInt(5)) {
        case 0 -> bytes.put(at + random.nextInt(4), (byte) random.nextInt(16));
        case 1 -> bytes.putInt(at, (int) EDGES[random.nextInt(EDGES.length)]);
        case 2 -> bytes.putLong(at & -8, EDGES[random.nextInt(EDGES.length)]);
        case 3 -> bytes.putInt(at, bytes.getInt(at) ^ 1 << random.nextInt(32));
        default ->
            bytes.put(
                calls + 48 * random.nextInt(48) + 8,
                original,
                calls + 48 * random.nextInt(48) + 8,
                40);
      }
    }
    return Arrays.copyOf(
        bytes.array(), random.nextInt(10) == 0 ? random.nextInt(original.length) : original.length);
  }

  @Test
  void garbledLogs() throws IOException {
    String[] scraps = {
      "9",
      "0",
      "-1",
      "-7",
      "99999999999",
      "\n",
      ";",
      "PROC",
      "SEND",
      "RECV",
      ", tag=",
      ", tag=-1",
      "\0",
      "<"
    };
    int explained = 0;
    for (int seed = 0; seed < ROUNDS; seed++) {
      Random random = new Random(seed * 7919L);
      StringBuilder log = new StringBuilder(TextLogTest.LOG);
      for (int left = random.nextInt(12); left >= 0; left--) {
        int at = random.nextInt(log.length());
        int end = Math.min(log.length(), at + random.nextInt(random.nextBoolean() ? 3 : 80));
        if (random.nextBoolean()) {
          log.replace(at, end, scraps[random.nextInt(scraps.length)]);
        } else {
          log.insert(random.nextInt(log.length()), log.substring(at, end));
        }
      }
      explained += explains(Files.writeString(folder.resolve("log"), log), seed) ? 1 : 0;
    }
    assertThat(explained).isGreaterThan(ROUNDS * 9 / 10);
  }
}
