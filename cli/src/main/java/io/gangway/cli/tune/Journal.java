package io.gangway.cli.tune;

import static java.nio.file.StandardOpenOption.APPEND;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import io.gangway.internal.tuning.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Writes each run down, and plays the runs of an interrupted search back. The search depends on
 * nothing but its runs' results, so it arrives where it left off.
 */
final class Journal implements Job {
  private static final String HEADER = "{\"gangwayTuneJournal\":1}";
  private static final Gson GSON = new Gson();

  private record Entry(Map<String, String> settings, Run run) {}

  private final Path file;
  private final Job job;
  private final List<Entry> recorded;
  private int replayed;
  private boolean live;

  Journal(Path file, Job job) throws IOException {
    this.file = file;
    this.job = job;
    this.recorded = Files.exists(file) ? read(file) : List.of();
  }

  private static List<Entry> read(Path file) throws IOException {
    List<String> lines = Files.readAllLines(file);
    if (lines.isEmpty() || !lines.get(0).equals(HEADER)) {
      throw new IOException(file + " is no journal that this Gangway reads. Use --restart");
    }
    List<Entry> entries = new ArrayList<>();
    for (String line : lines.subList(1, lines.size())) {
      try {
        Entry entry = GSON.fromJson(line, Entry.class);
        if (entry == null || entry.settings() == null || entry.run() == null) {
          break;
        }
        entries.add(entry);
      } catch (JsonParseException cutShort) {
        break;
      }
    }
    // A last failure may be the interruption itself, or the fault that the user has since mended.
    if (!entries.isEmpty() && entries.get(entries.size() - 1).run().failure() != null) {
      entries.remove(entries.size() - 1);
    }
    return entries;
  }

  /** Returns how many runs an earlier search left. */
  int recordedRuns() {
    return recorded.size();
  }

  @Override
  public Run run(Candidate candidate, List<Setting> questions, double limitSeconds)
      throws IOException, InterruptedException {
    if (!live
        && replayed < recorded.size()
        && recorded.get(replayed).settings().equals(candidate.values())) {
      return recorded.get(replayed++).run();
    }
    Run run = job.run(candidate, questions, limitSeconds);
    if (!live) {
      if (replayed == 0 && run.failure() != null) {
        return run; // A command that never worked leaves nothing to resume.
      }
      // With another budget the search takes another turn, and the later runs do not apply.
      keepReplayedRuns();
      live = true;
    }
    Files.write(file, List.of(GSON.toJson(new Entry(candidate.values(), run))), APPEND);
    return run;
  }

  private void keepReplayedRuns() throws IOException {
    List<String> lines = new ArrayList<>(List.of(HEADER));
    recorded.subList(0, replayed).forEach(entry -> lines.add(GSON.toJson(entry)));
    Path draft = Files.write(Path.of(file + ".new"), lines);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
