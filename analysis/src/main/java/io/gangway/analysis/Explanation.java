package io.gangway.analysis;

import com.google.gson.stream.JsonWriter;
import io.gangway.analysis.cause.Diagnosis;
import io.gangway.analysis.model.Scratch;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.otf2.Archive;
import io.gangway.analysis.read.FolderReader;
import io.gangway.analysis.read.LogReader;
import io.gangway.analysis.report.ChromeTrace;
import io.gangway.analysis.report.HtmlReport;
import io.gangway.analysis.report.JsonReport;
import io.gangway.analysis.report.TextReport;
import io.gangway.analysis.report.Traffic;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.DoubleConsumer;

/** Why a traced job lost time, ready to be written in several forms. For one thread. */
public final class Explanation implements AutoCloseable {
  /** The shortest single delay that raises an alarm, unless the caller says otherwise. */
  public static final Duration DEFAULT_MIN_DELAY = Duration.ofMillis(100);

  /** The part of the work that reading takes. */
  private static final double READING = 0.55;

  private final Scratch scratch;
  private final Traffic traffic;
  private Diagnosis diagnosis;

  private Explanation(Scratch scratch, Diagnosis diagnosis) {
    this.scratch = scratch;
    this.diagnosis = diagnosis;
    traffic = new Traffic(diagnosis);
  }

  /**
   * Reads and analyses a trace.
   *
   * @param path a trace folder, one of its files, or a PERUSE text log
   * @param run which of a folder's runs: 1 is the newest
   * @param minDelay the shortest single delay that raises an alarm
   * @param progress told the part that is done, from 0 to 1
   * @throws IOException with a message for the user, if nothing can be learnt from {@code path}
   */
  public static Explanation of(Path path, int run, Duration minDelay, DoubleConsumer progress)
      throws IOException {
    return of(path, run, minDelay, progress, Runtime.getRuntime().maxMemory() / 5 * 3);
  }

  private static Explanation of(
      Path path, int run, Duration minDelay, DoubleConsumer progress, long heapBytes)
      throws IOException {
    if (!Files.exists(path)) {
      throw new IOException(path + " does not exist");
    }
    Scratch scratch = new Scratch(heapBytes);
    try {
      Trace trace =
          Files.isDirectory(path) || path.toString().endsWith(FolderReader.SUFFIX)
              ? FolderReader.read(path, run, scratch, done -> progress.accept(READING * done))
              : LogReader.read(path, scratch);
      return new Explanation(
          scratch,
          Diagnosis.of(
              trace, minDelay.toNanos(), done -> progress.accept(READING + (1 - READING) * done)));
    } catch (UncheckedIOException e) {
      scratch.close();
      throw new IOException(e.getMessage(), e);
    }
  }

  /**
   * Reads another run, as {@link #of} does, and adds to the reports what has changed since then.
   *
   * @throws IOException with a message for the user, if that run cannot be read or either is a log
   */
  public void compareWith(Path path, int run, Duration minDelay, DoubleConsumer progress)
      throws IOException {
    try (Explanation before =
        of(path, run, minDelay, progress, Runtime.getRuntime().maxMemory() / 10)) {
      if (diagnosis.profile() == null || before.diagnosis.profile() == null) {
        throw new IOException("a PERUSE log has no profile, so only trace folders can be compared");
      }
      diagnosis = diagnosis.comparedWith(before.diagnosis);
    }
  }

  /** Writes the findings in plain words; if {@code all}, with every message and collective. */
  public void writeText(PrintWriter out, boolean all) {
    new TextReport(diagnosis, traffic, out, all).write();
  }

  /** Writes the findings as JSON; if {@code all}, with every message and collective. */
  public void writeJson(Writer out, boolean all) throws IOException {
    JsonWriter json = new JsonWriter(out);
    json.setIndent("  ");
    new JsonReport(diagnosis, traffic, json).write(all);
    out.write('\n');
  }

  /** Writes a self-contained page, to be stored as UTF-8. */
  public void writeHtml(Writer out) throws IOException {
    HtmlReport.write(diagnosis, traffic, out);
  }

  /** Writes the whole timeline as Chrome trace JSON. */
  public void writeChromeTrace(Writer out) throws IOException {
    new ChromeTrace(diagnosis, new JsonWriter(out)).write();
  }

  /** Throws, with a message for the user, unless {@link #writeOtf2} can use this folder. */
  public static void checkOtf2Folder(Path folder) throws IOException {
    Archive.checkFree(folder);
  }

  /**
   * Writes the whole timeline as an OTF2 archive.
   *
   * @param progress told the part that is done, from 0 to 1
   * @return sentences for the user: which file to open, and what the archive lacks
   */
  public List<String> writeOtf2(Path folder, DoubleConsumer progress) throws IOException {
    return Archive.write(diagnosis.trace(), folder, progress);
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }
}
