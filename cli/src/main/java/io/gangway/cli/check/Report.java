package io.gangway.cli.check;

import com.google.gson.annotations.SerializedName;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The results. Only rank 0 opens its report; the others' stay silent. Text is written as it comes,
 * with a check's name before the check runs, so a job that is killed has told how far it got.
 */
final class Report {
  private static final int NAME_COLUMNS = 26;

  enum Outcome {
    @SerializedName("passed")
    PASSED,
    @SerializedName("skipped")
    SKIPPED,
    @SerializedName("failed")
    FAILED,
    @SerializedName("hung")
    HUNG,
    @SerializedName("interrupted")
    INTERRUPTED;

    boolean isBad() {
      return this != PASSED && this != SKIPPED;
    }
  }

  record Result(String name, Outcome outcome, double seconds, @Nullable String detail) {}

  /** What {@code --json} prints. */
  record Document(
      boolean passed,
      Site site,
      @Nullable Integer hosts,
      List<Result> checks,
      List<Latency> latency) {}

  private final PrintWriter text;
  private final Consumer<Document> drafts;
  private final Consumer<Document> whole;
  private final List<Result> results = new ArrayList<>();
  private List<Latency> times = List.of();
  private @Nullable Site site;
  private @Nullable Integer hosts;
  private String running = "";
  private long began;
  private boolean concluded;

  /** Before each check, {@code drafts} gets what would hold if the job died in it. */
  Report(PrintWriter text, Consumer<Document> drafts, Consumer<Document> whole) {
    this.text = text;
    this.drafts = drafts;
    this.whole = whole;
  }

  synchronized void open(Site checked) {
    site = checked;
    print(String.join("\n", checked.lines()) + "\n\n");
    announce();
  }

  synchronized boolean isOpen() {
    return site != null;
  }

  synchronized void noteHosts(int count) {
    hosts = count;
  }

  synchronized void noteTimes(List<Latency> measured) {
    times = measured;
  }

  synchronized void begin(String name) {
    running = name;
    began = System.nanoTime();
    announce();
  }

  synchronized void end(Outcome outcome, @Nullable String detail) {
    double seconds = Math.round((System.nanoTime() - began) / 1e6) / 1e3;
    results.add(new Result(running, outcome, seconds, detail));
    String word = outcome.isBad() ? outcome.name() : outcome.name().toLowerCase(Locale.ROOT);
    print(word + (detail == null ? "" : ": " + detail) + "\n");
  }

  /** Ends the running check and the report, unless the report has ended. */
  synchronized void breakOff(Outcome outcome, String detail) {
    if (!concluded) {
      end(outcome, detail);
      if (Run.NAMES.contains(running)) {
        print("\nThe later checks did not run. To reach them, add --skip " + running + "\n");
      }
      conclude();
    }
  }

  synchronized void conclude() {
    if (site == null || concluded) {
      return;
    }
    print("\n");
    times.forEach(time -> print(time.line() + "\n"));
    if (site.ranks() == 1) {
      print("No message left this process. Start the check with mpirun -n 2 or srun -n 2.\n");
    } else if (hosts != null) {
      print(hosts == 1 ? "One host, so the network was not checked.\n" : hosts + " hosts.\n");
    }
    long bad = results.stream().filter(result -> result.outcome.isBad()).count();
    long skipped = results.stream().filter(result -> result.outcome == Outcome.SKIPPED).count();
    print(
        (results.size() - bad - skipped)
            + " passed, "
            + bad
            + " failed, "
            + skipped
            + " skipped\n");
    concluded = true;
    Document document = new Document(bad == 0, site, hosts, results, times);
    drafts.accept(document);
    whole.accept(document);
  }

  synchronized boolean hasFailed() {
    return results.stream().anyMatch(result -> result.outcome.isBad());
  }

  private void announce() {
    print(running + " " + ".".repeat(NAME_COLUMNS - running.length()) + " ");
    if (site != null && !concluded) {
      List<Result> ifKilled = new ArrayList<>(results);
      ifKilled.add(new Result(running, Outcome.INTERRUPTED, 0, "the job ended here"));
      drafts.accept(new Document(false, site, hosts, ifKilled, times));
    }
  }

  private void print(String words) {
    if (site != null && !concluded) {
      text.print(words);
      text.flush();
    }
  }
}
