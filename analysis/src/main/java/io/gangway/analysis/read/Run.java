package io.gangway.analysis.read;

import io.gangway.analysis.model.Communicators;
import io.gangway.analysis.model.Names;
import io.gangway.analysis.model.Words;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The files of one launch of a job. */
final class Run {
  private static final long SAME_HOST_SLACK = Words.SECOND;
  private static final long OTHER_HOST_SLACK = 60 * Words.SECOND;

  private final Member first;
  private final TreeMap<Integer, Member> members = new TreeMap<>();
  private final Map<String, Member> byHost = new HashMap<>();

  /** A file, with what tells its run. */
  record Member(Path path, Header header, String host, String job, String launcher) {
    static Member read(Path path) throws IOException {
      try (FileChannel file = FileChannel.open(path)) {
        Header header = Header.read(file);
        Definitions defined = new Definitions(file, header, new Names(), new Communicators());
        return new Member(
            path,
            header,
            defined.property("host"),
            defined.property("job"),
            defined.property("launcher"));
      }
    }
  }

  private Run(Member first) {
    this.first = first;
  }

  /** Sorts files into runs, newest first. */
  static List<Run> group(List<Member> files) {
    // Hosts' clocks differ, so each host's share of a run is settled before hosts are compared.
    List<Run> shares = new ArrayList<>();
    Map<String, List<Run>> sharesByHost = new HashMap<>();
    Comparator<Member> byStart = Comparator.comparingLong(file -> file.header.wallAnchor());
    for (Member file : files.stream().sorted(byStart.reversed()).toList()) {
      List<Run> known = sharesByHost.computeIfAbsent(file.host, host -> new ArrayList<>());
      Run share = known.stream().filter(run -> run.startedWith(file)).findFirst().orElse(null);
      if (share == null) {
        share = new Run(file);
        known.add(share);
        shares.add(share);
      }
      share.add(file);
    }
    List<Run> runs = new ArrayList<>();
    for (Run share : shares) {

      runs.stream()
          .filter(run -> run.canJoin(share))
          .filter(run -> run.isNearest(share, sharesByHost) && share.isNearest(run, sharesByHost))
          .min(Comparator.comparingLong(share::distance))
          .ifPresentOrElse(run -> share.members.values().forEach(run::add), () -> runs.add(share));
    }
    return runs;
  }

  Collection<Member> members() {
    return members.values();
  }

  int size() {
    return first.header.size();
  }

  Instant started() {
    return Instant.EPOCH.plusNanos(first.header.wallAnchor()).truncatedTo(ChronoUnit.SECONDS);
  }

  private void add(Member file) {
    members.put(file.header.rank(), file);
    byHost.putIfAbsent(file.host, file);
  }

  private boolean isLike(Member file) {
    return file.header.size() == size() && file.job.equals(first.job);
  }

  private boolean hasRoomFor(Member file) {
    return isLike(file) && !members.containsKey(file.header.rank());
  }

  private boolean startedWith(Member older) {
    return hasRoomFor(older)
        && older.launcher.equals(first.launcher)
        && first.header.wallBeforeInit() - older.header.wallAnchor() <= SAME_HOST_SLACK;
  }

  private boolean canJoin(Run share) {
    return !byHost.containsKey(share.first.host)
        && share.members.values().stream().allMatch(this::hasRoomFor)
        && (!first.job.isEmpty() || distance(share) <= OTHER_HOST_SLACK);
  }

  /** Tells whether no other launch on {@code other}'s host started nearer to this one. */
  private boolean isNearest(Run other, Map<String, List<Run>> sharesByHost) {
    return sharesByHost.getOrDefault(other.first.host, List.of()).stream()
        .noneMatch(rival -> isLike(rival.first) && distance(rival) < distance(other));
  }

  private long distance(Run other) {
    return Math.abs(first.header.wallAnchor() - other.first.header.wallAnchor());
  }
}
