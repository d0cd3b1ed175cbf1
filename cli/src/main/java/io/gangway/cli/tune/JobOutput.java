package io.gangway.cli.tune;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gangway.cli.tune.Job.Run;
import io.gangway.cli.tune.TrialReport.Answer;
import io.gangway.cli.tune.TrialReport.Measurement;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The ranks' reports in a run's output, and the last of its other lines. */
final class JobOutput {
  private static final int KEPT_LINES = 25;
  private static final int KEPT_COLUMNS = 400;

  private final Map<Integer, Measurement> ranks = new TreeMap<>();
  private final List<Answer> answers = new ArrayList<>();
  private final Deque<String> tail = new ArrayDeque<>();
  private boolean repeated;

  static JobOutput read(Path file) throws IOException {
    JobOutput output = new JobOutput();
    try (BufferedReader reader =
        new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
      reader.lines().forEach(output::add);
    }
    return output;
  }

  void add(String line) {
    TrialReport report = TrialReport.parse(line).orElse(null);
    if (report instanceof Measurement measurement) {
      repeated |= ranks.put(measurement.rank(), measurement) != null;
    } else if (report instanceof Answer answer) {
      answers.add(answer);
    } else if (!line.isBlank()) {
      tail.add(line.substring(0, Math.min(line.length(), KEPT_COLUMNS)));
      if (tail.size() > KEPT_LINES) {
        tail.remove();
      }
    }
  }

  /** The slowest rank is the job's measure. Ranks in other languages report nothing. */
  Run toRun(@Nullable String launchFailure, double wallSeconds, String region) {
    String failure = launchFailure != null ? launchFailure : failure(region);
    if (failure != null) {
      return Run.failed(wallSeconds, failure, String.join("\n", tail));
    }
    long nanos = ranks.values().stream().mapToLong(Measurement::nanos).max().orElseThrow();
    String library = ranks.values().iterator().next().library();
    return new Run(Math.max(1, nanos) / 1e9, wallSeconds, library, answers, null, "");
  }

  private @Nullable String failure(String region) {
    if (ranks.isEmpty()) {
      return "reported no measurement. It must be a Gangway job that shuts MPI down, and the"
          + " command must pass the ranks' standard output on";
    }
    if (repeated) {
      return "started more than one MPI job, so there is no single measure";
    }
    for (Measurement rank : ranks.values()) {
      if (!rank.problem().isEmpty()) {
        return "did not take its settings: " + rank.problem();
      }
    }
    if (ranks.values().stream().allMatch(rank -> rank.nanos() < 0)) {
      List<String> marked =
          ranks.values().stream()
              .flatMap(rank -> rank.regions().lines())
              .distinct()
              .sorted()
              .toList();
      return "marks no region '"
          + region
          + "'. "
          + (marked.isEmpty()
              ? "Mark one with mpi.region(name), or leave --region out"
              : "Its regions are: " + String.join(", ", marked));
    }
    return null;
  }
}
