package io.gangway.analysis.read;

import io.gangway.analysis.model.Communicators;
import io.gangway.analysis.model.Group;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.PeruseEvent;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Scratch;
import io.gangway.analysis.model.Spans;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads a text log of PERUSE events, wherever its lines stand in a mail or other output. */
public final class LogReader {
  private static final long MAX_BYTES = 128L << 20;
  private static final int MAX_REMARK = 200;
  private static final int PIECE_CHARS = 1 << 17;

  /** More than the patterns below can match of one event. */
  private static final int MAX_EVENT_CHARS = 2048;

  /** What a {@link Line} takes of the heap, with its places in lists. */
  private static final int LINE_BYTES = 64;

  /** Mail programs quote lines and fold them, so a gap may hold both. */
  private static final String GAP = "[\\h\\v>|]{0,80}+";

  private static final Pattern START =
      Pattern.compile(
          "PROC\\h{0,9}(\\d{1,7})\\h{0,9}:"
              + GAP
              + "(\\d{1,10})(?:[.,](\\d{1,20}))?\\h{0,9};"
              + GAP,
          Pattern.CASE_INSENSITIVE);
  private static final Pattern EVENT =
      Pattern.compile(
          "(SEND|RECV)_(\\w{1,60})"
              + field("count", "\\d{1,15}")
              + field("peer", "-?\\d{1,7}")
              + "(?:"
              + field("tag", "-?\\d{1,9}")
              + ")?",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern REST = Pattern.compile("\\V{0," + MAX_REMARK + "}");
  private static final Map<String, PeruseEvent> EVENTS =
      Arrays.stream(PeruseEvent.values())
          .collect(Collectors.toMap(PeruseEvent::name, event -> event));

  private final Map<Integer, List<Line>> lines = new TreeMap<>();
  private final Map<Integer, Set<Remark>> remarks = new HashMap<>();
  private int highestRank;
  private int garbled;

  /** One event of one rank. */
  record Line(long time, boolean receive, PeruseEvent event, long count, int peer, int tag) {}

  private record Remark(long time, String text) {}

  private LogReader() {}

  private static String field(String name, String value) {
    return GAP + "[,;]?" + GAP + name + GAP + "=" + GAP + "(" + value + ")(?!\\d)";
  }

  /** Reads a log, or says why the file is none. */
  public static Trace read(Path path, Scratch scratch) throws IOException {
    LogReader reader = new LogReader();
    if (Files.size(path) > MAX_BYTES || !reader.scan(path)) {
      throw new IOException(
          path
              + " is larger than "
              + (MAX_BYTES >> 20)
              + " MiB, the limit for a text log; cut it down to the stretch in question");
    }
    if (reader.lines.isEmpty()) {
      throw new IOException(
          path
              + " holds no PERUSE events. Expected a trace folder, or UTF-8 text (not UTF-16)"
              + " with lines like \"PROC1: 12.000350; SEND_REQ_ACTIVATE, count=800, peer=0\"");
    }
    return reader.build(scratch);
  }

  /** Reads a piece at a time. Returns false if the text passes the limit, as a pipe's may. */
  private boolean scan(Path path) throws IOException {
    try (Reader in = new InputStreamReader(Files.newInputStream(path), StandardCharsets.UTF_8)) {
      char[] piece = new char[PIECE_CHARS];
      String rest = "";
      long total = 0;
      for (int read = in.read(piece); read >= 0 && total <= MAX_BYTES; read = in.read(piece)) {
        total += read;
        String text = rest + new String(piece, 0, read);
        int limit = Math.max(0, text.length() - MAX_EVENT_CHARS);
        scan(text, limit);
        rest = text.substring(limit);
      }
      scan(rest, rest.length());
      return total <= MAX_BYTES;
    }
  }

  /** Takes the lines that begin before the limit. */
  private void scan(String text, int limit) {
    Matcher start = START.matcher(text);
    Matcher event = EVENT.matcher(text);
    Matcher rest = REST.matcher(text);
    while (start.find() && start.start() < limit) {
      int rank = Integer.parseInt(start.group(1));
      long time =
          new BigDecimal(start.group(2) + "." + Objects.requireNonNullElse(start.group(3), "0"))
              .movePointRight(9)
              .longValue();
      if (rank >= Trace.MAX_RANKS || time < 0) {
        garbled++;
      } else if (event.region(start.end(), text.length()).lookingAt()) {
        addEvent(rank, time, event);
      } else if (rest.region(start.end(), text.length()).lookingAt()) {
        String remark = rest.group().strip();
        if (remark.regionMatches(true, 0, "SEND_", 0, 5)
            || remark.regionMatches(true, 0, "RECV_", 0, 5)) {
          garbled++;
        } else {
          remarks
              .computeIfAbsent(rank, added -> new LinkedHashSet<>())
              .add(new Remark(time, remark));
        }
      }
    }
  }

  private void addEvent(int rank, long time, Matcher fields) {
    PeruseEvent event = EVENTS.get(fields.group(2).toUpperCase(Locale.ROOT));
    int peer = Integer.parseInt(fields.group(4));
    if (event == null || peer >= Trace.MAX_RANKS) {
      garbled++;
      return;
    }
    int tag = fields.group(5) == null ? 0 : Integer.parseInt(fields.group(5));
    highestRank = Math.max(highestRank, Math.max(rank, peer));
    lines
        .computeIfAbsent(rank, added -> new ArrayList<>())
        .add(
            new Line(
                time,
                fields.group(1).equalsIgnoreCase("RECV"),
                event,
                Long.parseLong(fields.group(3)),
                Math.max(peer, Ops.NO_RANK),
                tag));
  }

  private Trace build(Scratch scratch) {
    scratch.leave(LINE_BYTES * lines.values().stream().mapToLong(List::size).sum());
    Trace trace = new Trace(scratch, highestRank + 1, true);
    Group world = new Group(List.of(new Group.Run(0, 0, 1, trace.size())));
    int comm =
        trace.communicators().number(new Communicators.Lineage(Table.NONE, "", Set.of(world)), 1);
    trace.communicators().setName(comm, "the logged communicator");
    long repeats = 0;
    for (Map.Entry<Integer, List<Line>> entry : lines.entrySet()) {
      int rank = entry.getKey();
      List<Line> all = entry.getValue();
      all.sort(Comparator.comparingLong(Line::time));
      List<Line> distinct = withoutRepeats(all);
      repeats += all.size() - distinct.size();
      long origin = all.get(0).time;
      trace.beginRank(rank);
      remarks.getOrDefault(rank, Set.of()).stream()
          .sorted(Comparator.comparingLong(Remark::time))
          .forEach(
              remark ->
                  trace
                      .spans(Spans.Type.REMARK)
                      .add(
                          remark.time - origin,
                          remark.time - origin,
                          Rank.MAIN_THREAD,
                          trace.names().number(remark.text),
                          0));
      new LogDecoder(trace, rank, comm, origin).decode(distinct);
    }
    LogDecoder.dropHalfLoggedSends(trace);
    trace
        .notes()
        .add("A PERUSE log does not show what a rank did between events, so reasons are unknown.");
    if (repeats > 0) {
      trace.notes().add("Repeated lines were counted once (" + repeats + " dropped).");
    }
    if (garbled > 0) {
      trace
          .notes()
          .add(
              "Skipped "
                  + Words.count(garbled, "garbled event line")
                  + "; messages near them may be mismatched.");
    }
    return trace;
  }

  private static List<Line> withoutRepeats(List<Line> sorted) {
    List<Line> distinct = new ArrayList<>();
    Set<Line> atSameTime = new HashSet<>();
    for (Line line : sorted) {
      if (!distinct.isEmpty() && distinct.get(distinct.size() - 1).time != line.time) {
        atSameTime = new HashSet<>();
      }
      if (atSameTime.add(line)) {
        distinct.add(line);
      }
    }
    return distinct;
  }
}
