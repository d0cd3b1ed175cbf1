package io.gangway.analysis.read;

import io.gangway.analysis.model.Rank;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Chooses among copies of one rank's file. A shared folder that was copied from each host gives
 * every file several times, and a copy may have been interrupted, or made while the job ran.
 */
final class Copies {
  private static final Comparator<Header> LATEST_FIRST =
      Comparator.comparingLong(Copies::written)
          .thenComparing(header -> header.ending() != Rank.Ending.KILLED)
          .thenComparingLong(Header::lastAlive)
          .reversed();

  private Copies() {}

  /** What the copies of a file have in common, whatever their names and however short they are. */
  static List<Number> origin(Header header) {
    return List.of(
        header.rank(),
        header.size(),
        header.wallBeforeInit(),
        header.wallAnchor(),
        header.anchor());
  }

  /** Keeps the copy of each file that has the most to tell. */
  static List<Run.Member> fullest(List<Run.Member> files, ByteBuffer block) throws IOException {
    Map<List<Number>, List<Run.Member>> byOrigin = new LinkedHashMap<>();
    for (Run.Member file : files) {
      byOrigin.computeIfAbsent(origin(file.header()), added -> new ArrayList<>()).add(file);
    }
    List<Run.Member> chosen = new ArrayList<>();
    for (List<Run.Member> copies : byOrigin.values()) {
      chosen.add(copies.size() == 1 ? copies.get(0) : choose(copies, block));
    }
    return chosen;
  }

  private static Run.Member choose(List<Run.Member> copies, ByteBuffer block) throws IOException {
    copies.sort(Comparator.comparing(Run.Member::header, LATEST_FIRST));
    Run.Member best = copies.get(0);
    long most = -1;
    for (Run.Member copy : copies) {
      long written = written(copy.header());
      long usable = written > most ? written - unreadable(copy, block) : most;
      if (usable > most) {
        best = copy;
        most = usable;
      }
    }
    return best;
  }

  private static long written(Header header) {
    return header.areas().stream().skip(Header.CALLS).mapToLong(Header.Area::count).sum();
  }

  private static long unreadable(Run.Member copy, ByteBuffer block) throws IOException {
    Header header = copy.header();
    try (FileChannel file = FileChannel.open(copy.path())) {
      return Ring.calls(file, block, header).unreadable()
          + Ring.samples(file, block, header).unreadable()
          + Ring.peruse(file, block, header).unreadable();
    }
  }
}
