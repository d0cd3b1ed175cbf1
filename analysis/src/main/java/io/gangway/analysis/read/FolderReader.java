package io.gangway.analysis.read;

import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Scratch;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;

/** Reads one run from a folder of trace files. */
public final class FolderReader {
  /** How a trace file's name ends. */
  public static final String SUFFIX = ".gwtrace";

  private static final int MAX_NAMED_FILES = 5;

  /** Copying a folder from each host gives HOST/FILE or HOST/FOLDER/FILE. */
  private static final int LEVELS = 2;

  private static final String OTHER_HOSTS =
      "Files on other hosts' own disks must be gathered first, and Open MPI records there only"
          + " with mpirun -x GANGWAY_TRACE.";

  private final Trace trace;
  private final Map<String, BitSet> flaws = new LinkedHashMap<>();
  private final ByteBuffer block = Ring.newBlock();
  private long overwritten;
  private long unreadable;

  private FolderReader(Trace trace) {
    this.trace = trace;
  }

  /**
   * Reads a run.
   *
   * @param path a folder, or one file of the run that is wanted
   * @param age which of a folder's runs: 1 is the newest
   * @param progress told the part that is done, from 0 to 1
   */
  public static Trace read(Path path, int age, Scratch scratch, DoubleConsumer progress)
      throws IOException {
    boolean oneFile = !Files.isDirectory(path);
    Path folder = oneFile ? path.toAbsolutePath().resolveSibling("") : path;
    List<String> notes = new ArrayList<>();
    List<Run.Member> files = list(folder, notes);
    List<Run> runs = Run.group(Copies.fullest(files, Ring.newBlock()));
    if (runs.isEmpty()) {
      throw new IOException(
          notes.isEmpty()
              ? folder
                  + " holds no trace files (*"
                  + SUFFIX
                  + "); record some with GANGWAY_TRACE="
                  + folder
                  + ". "
                  + OTHER_HOSTS
              : folder + " holds no readable trace. " + String.join(" ", notes));
    }
    int index = oneFile ? runOf(runs, files, path) : age - 1;
    if (index >= runs.size()) {
      throw new IOException(
          folder + " holds " + Words.count(runs.size(), "run") + ", so there is no run " + age);
    }
    Run run = runs.get(index);
    if (runs.size() > 1) {
      notes.add(
          Words.format(
              "The folder holds %d runs. This is %s, started at %s; --run N picks the Nth newest.",
              runs.size(), index == 0 ? "the newest" : "number " + (index + 1), run.started()));
    }
    FolderReader reader = new FolderReader(new Trace(scratch, run.size(), false));
    reader.trace.notes().addAll(notes);
    for (Run.Member member : run.members()) {
      reader.readRank(member);
      progress.accept((double) reader.trace.ranks().size() / run.members().size());
    }
    reader.noteFlaws();
    return reader.trace;
  }

  /** The file may be a copy that a fuller one has replaced. */
  private static int runOf(List<Run> runs, List<Run.Member> files, Path file) throws IOException {
    for (Run.Member named : files) {
      if (Files.isSameFile(named.path(), file)) {
        List<Number> origin = Copies.origin(named.header());
        for (int index = 0; index < runs.size(); index++) {
          if (runs.get(index).members().stream()
              .anyMatch(member -> Copies.origin(member.header()).equals(origin))) {
            return index;
          }
        }
      }
    }
    throw new IOException(file + " is not a readable trace; name its folder to see why");
  }

  private static List<Run.Member> list(Path folder, List<String> notes) throws IOException {
    List<Run.Member> members = new ArrayList<>();
    int skipped = 0;
    for (Path path : traceFiles(folder, LEVELS)) {
      try {
        members.add(Run.Member.read(path));
      } catch (IOException e) {
        skipped++;
        if (notes.size() < MAX_NAMED_FILES) {
          notes.add(
              folder.relativize(path)
                  + " was skipped: "
                  + (e instanceof AccessDeniedException ? "permission denied" : e.getMessage())
                  + ".");
        }
      }
    }
    int unnamed = skipped - notes.size();
    if (unnamed > 0) {
      notes.add("So were " + unnamed + " more.");
    }
    return members;
  }

  /** Lists a folder's files, or if it has none, those that were gathered into folders below it. */
  private static List<Path> traceFiles(Path folder, int levels) throws IOException {
    List<Path> entries;
    try (Stream<Path> all = Files.list(folder)) {
      entries = all.sorted().toList();
    }
    List<Path> files = new ArrayList<>();
    entries.stream()
        .filter(path -> path.toString().endsWith(SUFFIX) && Files.isRegularFile(path))
        .forEach(files::add);
    if (files.isEmpty() && levels > 0) {
      for (Path entry : entries) {
        if (Files.isDirectory(entry) && Files.isReadable(entry)) {
          files.addAll(traceFiles(entry, levels - 1));
        }
      }
    }
    return files;
  }

  private void readRank(Run.Member member) throws IOException {
    Header header = member.header();
    int rank = header.rank();
    try (FileChannel file = FileChannel.open(member.path())) {
      trace.beginRank(rank);
      Definitions defined = new Definitions(file, header, trace.names(), trace.communicators());
      Ring calls = Ring.calls(file, block, header);
      CallDecoder decoder = new CallDecoder(trace, rank, defined);
      calls.forEach(decoder);
      Ring samples = Ring.samples(file, block, header);
      SampleDecoder sampled = new SampleDecoder(defined);
      samples.forEach(sampled);
      sampled.store(trace, rank, header.samplePeriod());
      Ring peruse = Ring.peruse(file, block, header);
      peruse.forEach(new PeruseDecoder(trace, rank, defined));

      Rank.Ending ending = calls.lostEnd() ? Rank.Ending.CUT : header.ending();
      long end =
          ending == Rank.Ending.CUT ? decoder.end() : Math.max(decoder.end(), header.lastAlive());
      trace.endRank(
          new Rank(
              rank,
              member.host(),
              header.anchor(),
              header.wallAnchor() - header.anchor(),
              defined.property("progress"),
              ending,
              calls.lostStart(),
              decoder.isOpaque(),
              defined.threads()),
          end,
          calls.kept() + samples.kept() + peruse.kept());
      boolean counted = TotalsDecoder.read(file, header, defined, trace);
      if (!counted) {
        EventTotals.add(trace, rank);
      }
      boolean profileOnly = defined.property("mode").equals("profile");
      overwritten += calls.overwritten();
      long damaged = calls.unreadable() + samples.unreadable() + peruse.unreadable();
      unreadable += damaged;
      flag(
          rank,
          profileOnly && calls.overwritten() > 0,
          "The files of %1$s hold a profile and only the last calls, so earlier single delays cannot be seen.");
      flag(
          rank,
          !trace.totals().extent(rank).complete(),
          "The file of %1$s has no totals, so the profile counts only the events that it kept.");
      flag(
          rank,
          !profileOnly && calls.overwritten() > 0,
          "The trace of %1$s outgrew its file: the oldest %2$s were dropped, and delays among them cannot be seen.");
      flag(
          rank,
          !profileOnly && samples.overwritten() > 0,
          "The oldest samples of %1$s were dropped, so early pauses may pass for computing.");
      flag(
          rank,
          peruse.overwritten() > 0,
          "The oldest PERUSE events of %1$s were dropped, so early messages are estimated.");
      flag(
          rank,
          damaged > 0,
          "The file of %1$s is damaged or cut off: %3$s could not be used, and what happened in them cannot be known.");
      flag(
          rank,
          !defined.isWhole(),
          "Some definitions of %1$s are missing: names may be blank, and messages on a communicator that is missing cannot be matched.");
      flag(
          rank,
          decoder.ranNativeCode(),
          "Native code ran on %1$s. Its MPI calls are not in the trace, so some messages may be unmatched or mismatched.");
      flag(
          rank,
          header.ending() == Rank.Ending.CUT,
          "Recording stopped early on %1$s; what followed cannot be known.");
      flag(
          rank,
          ending == Rank.Ending.KILLED,
          "MPI was not shut down on %1$s: the job was killed, or is still running.");
      flag(rank, ending == Rank.Ending.ABORTED, "The job was aborted by %1$s.");
    }
  }

  private void flag(int rank, boolean flawed, String pattern) {
    if (flawed) {
      flaws.computeIfAbsent(pattern, added -> new BitSet()).set(rank);
    }
  }

  private void noteFlaws() {
    BitSet missing = new BitSet();
    missing.set(0, trace.size());
    trace.ranks().forEach(rank -> missing.clear(rank.id()));
    if (!missing.isEmpty()) {
      flaws.put(
          "There is no trace of %1$s, so delays that began there cannot be followed back. "
              + OTHER_HOSTS,
          missing);
    }
    flaws.forEach(
        (pattern, ranks) ->
            trace
                .notes()
                .add(
                    Words.format(
                        pattern,
                        Words.ranks(ranks),
                        Words.count(overwritten, "event"),
                        Words.count(unreadable, "event"))));
  }
}
