package io.gangway.analysis.otf2;

import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Spans;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;

/** An OTF2 archive: an anchor file, the definitions, and a folder with each thread's events. */
public final class Archive {
  private static final String ANCHOR = "traces.otf2";
  private static final String DEFINITIONS = "traces.def";
  private static final String THREADS = "traces";

  private final Trace trace;
  private final Path folder;
  private final long origin;
  private final long end;
  private final Definitions definitions;
  private final Exchanges exchanges;

  /** The longest definition, a group of all ranks, has to fit into one chunk. */
  private final int definitionChunk;

  private boolean threaded;

  private Archive(Trace trace, Path folder) {
    this.trace = trace;
    this.folder = folder;
    origin = origin(trace);
    end = Math.max(origin, trace.end());
    definitions = new Definitions(end - origin, trace.ranks().stream().map(Rank::id).toList());
    exchanges = new Exchanges(trace, definitions);
    definitionChunk = ChunkedFile.SMALLEST_CHUNK * (1 + (trace.ranks().size() >> 15));
  }

  /** Throws unless an archive can go into this folder without replacing anything. */
  public static void checkFree(Path folder) throws IOException {
    if (Files.exists(folder)
        ? !Files.isDirectory(folder)
        : !Files.isDirectory(folder.toAbsolutePath().resolveSibling(""))) {
      throw new IOException(
          "cannot write an OTF2 archive to "
              + folder
              + ": name a folder, either one that exists or a new one within it");
    }
    for (String part : List.of(ANCHOR, DEFINITIONS, THREADS)) {
      if (Files.exists(folder.resolve(part), LinkOption.NOFOLLOW_LINKS)) {
        throw new IOException(
            folder.resolve(part)
                + " exists, and an OTF2 archive would overwrite it: name another folder");
      }
    }
  }

  /**
   * Exports a trace whose messages are matched and whose clocks are aligned.
   *
   * @return sentences for the user: which file to open, and what the archive lacks
   */
  public static List<String> write(Trace trace, Path folder, DoubleConsumer progress)
      throws IOException {
    if (trace.calls().size() == 0) {
      throw new IOException(
          "no OTF2 archive was written, because this trace holds no single calls."
              + " A profile alone has only totals: record the job's events too");
    }
    checkFree(folder);
    Archive archive = new Archive(trace, folder);
    Files.createDirectories(folder.resolve(THREADS));
    try {
      archive.write(progress);
    } catch (IOException e) {
      archive.delete();
      throw new IOException("cannot write an OTF2 archive to " + folder + ": " + e.getMessage(), e);
    }
    return archive.remarks();
  }

  /** Regions and the tracer's pauses can precede the first call. */
  private static long origin(Trace trace) {
    long origin = trace.start();
    for (Spans.Type type : List.of(Spans.Type.REGION, Spans.Type.TRACER)) {
      Spans spans = trace.spans(type);
      for (Rank rank : trace.ranks()) {
        if (spans.from(rank.id()) < spans.to(rank.id())) {
          origin = Math.min(origin, spans.begin(spans.from(rank.id())));
        }
      }
    }
    return origin;
  }

  private void write(DoubleConsumer progress) throws IOException {
    for (Rank rank : trace.ranks()) {
      int process = definitions.process(rank.id(), rank.clockName());
      long others = 0;
      for (ThreadRows rows : ThreadRows.of(trace, rank.id(), exchanges)) {
        long index = rows.thread == Rank.MAIN_THREAD ? 0 : ++others;
        threaded |= index > 0 && rows.posts.peek() != Table.NONE;
        thread(rank, rows, index << Integer.SIZE | rank.id(), process);
      }
      progress.accept((process + 1.0) / trace.ranks().size());
    }
    long count;
    try (ChunkedFile file = new ChunkedFile(folder.resolve(DEFINITIONS), definitionChunk)) {
      count = definitions.write(file);
    }
    anchor(count);
  }

  private void thread(Rank rank, ThreadRows rows, long location, int process) throws IOException {
    Path threads = folder.resolve(THREADS);
    // Readers ask for each thread's own definitions, even though there are none.
    new ChunkedFile(threads.resolve(location + ".def"), definitionChunk).close();
    try (ChunkedFile file =
        new ChunkedFile(threads.resolve(location + ".evt"), ChunkedFile.SMALLEST_CHUNK)) {
      Events events = new Events(file, trace.ops(), exchanges, origin, end);
      new ThreadWalk(trace, definitions, exchanges, events, rank.id(), rows).write();
      String name = rank.threads().getOrDefault(rows.thread, "");
      definitions.thread(
          location, name.isEmpty() ? "thread " + rows.thread : name, file.events(), process);
    }
  }

  /** Written last, so that an export which was cut short does not open. */
  private void anchor(long definitionCount) throws IOException {
    Fields anchor = new Fields().octet(ChunkedFile.HEADER).octet(ChunkedFile.LITTLE_ENDIAN);
    // The versions: 3 of this file, 2 of the records, and 3.0.0 of OTF2.
    anchor.text("OTF2").octet(3).octet(2).octet(3).octet(0).octet(0);
    anchor.fixed(ChunkedFile.SMALLEST_CHUNK, Long.BYTES).fixed(definitionChunk, Long.BYTES);
    // Plain files, not compressed.
    anchor.octet(1).octet(1);
    anchor.fixed(definitions.threads(), Long.BYTES).fixed(definitionCount, Long.BYTES);
    // The machine, the creator, a description, and one property.
    anchor.text("").text("Gangway").text("").fixed(1, Integer.BYTES);
    boolean complete = !isPartial() && trace.ranks().stream().noneMatch(Rank::opaque);
    anchor.text("OTF2::MPI_COMMUNICATION_COMPLETE").text(String.valueOf(complete));
    // An id for this run, and the numbers of snapshots and of thumbnails.
    Rank first = trace.ranks().get(0);
    anchor.fixed(first.epoch() + first.anchor(), Long.BYTES);
    anchor.fixed(0, Integer.BYTES).fixed(0, Integer.BYTES);
    anchor.octet(ChunkedFile.END_OF_FILE).octet(ChunkedFile.END_OF_BUFFER).octet(0);
    Files.write(folder.resolve(ANCHOR), Arrays.copyOf(anchor.array(), anchor.size()));
  }

  private boolean isPartial() {
    return exchanges.partialMessages() + exchanges.partialCollectives() > 0;
  }

  private List<String> remarks() {
    List<String> remarks = new ArrayList<>();
    remarks.add("Open " + folder.resolve(ANCHOR) + " in Vampir or Scalasca.");
    if (threaded) {
      remarks.add("Several threads communicate here, and Scalasca follows only the main ones.");
    }
    if (trace.ranks().stream().anyMatch(Rank::lostStart)) {
      remarks.add("It begins with the oldest calls that the trace kept, after the job's start.");
    }
    if (isPartial()) {
      remarks.add(
          Words.format(
              "It has only the calls of %s and %s, which the trace does not hold from end to end.",
              Words.count(exchanges.partialMessages(), "message"),
              Words.count(exchanges.partialCollectives(), "collective")));
    }
    if (trace.ranks().size() < trace.size()) {
      remarks.add(
          Words.format(
              "It lacks %s without a trace, so ranks within communicators are numbered anew.",
              Words.count(trace.size() - trace.ranks().size(), "rank")));
    }
    if (exchanges.backwards() > 0) {
      remarks.add(
          "With the clocks' remaining error, messages seem to arrive up to "
              + Words.time(exchanges.backwards())
              + " before they were sent. Scalasca's --time-correct evens that out.");
    }
    return remarks;
  }

  /** Removes what a failed export wrote, none of which was there before. */
  private void delete() throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve(THREADS))) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    for (String part : List.of(ANCHOR, DEFINITIONS, THREADS)) {
      Files.deleteIfExists(folder.resolve(part));
    }
  }
}
