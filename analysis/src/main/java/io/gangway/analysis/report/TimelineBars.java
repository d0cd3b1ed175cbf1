package io.gangway.analysis.report;

import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Words;
import io.gangway.analysis.report.Columns.Column;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns rows into bars. If a table has more rows than the page has room for, short neighbours are
 * summed into one bar. Long rows, long gaps and all within a close-up stay as they are.
 */
final class TimelineBars {
  /** A bar's share of its stretch is counted in so many parts. */
  private static final int WHOLE = 200;

  private final TimelineLanes lanes;
  private final CloseUps closeUps;
  private final long start;
  private final Column tracks;
  private final Column gaps;
  private final Column lengths;
  private final Column counts;
  private final Column shares;
  private final Column names;
  private final Column lines;
  private final Column communicators;
  private final Column amounts;

  TimelineBars(Columns columns, TimelineLanes lanes, CloseUps closeUps, long start) {
    this.lanes = lanes;
    this.closeUps = closeUps;
    this.start = start;
    tracks = columns.add("track");
    gaps = columns.add("gap");
    lengths = columns.add("length");
    counts = columns.add("count");
    shares = columns.add("share");
    names = columns.add("name");
    lines = columns.add("line");
    communicators = columns.add("communicator");
    amounts = columns.add("amount");
  }

  /** Thins one layer: to about {@code room} bars outside the close-ups, and at most twice that. */
  final class Thinner {
    private final TimelineLayer layer;
    private final long rows;

    /** The most rows in one bar. */
    private final long most;

    /** The time that a bar of several rows should not exceed. */
    private final long span;

    private final int sparePerRank;
    private final Map<Integer, Track> open = new HashMap<>();

    /** How many more bars of this rank may end before they are full. */
    private int spare;

    private int rank;
    private long summed;

    Thinner(TimelineLayer layer, int[] ranks, long length, int room) {
      this.layer = layer;
      Table table = layer.table;
      rows = Arrays.stream(ranks).mapToLong(each -> table.to(each) - table.from(each)).sum();
      most = Math.max(1, (rows + room - 1) / room);
      sparePerRank = Math.max(1, room / ranks.length);
      span = length / sparePerRank * 2;
    }

    void add(int next) {
      rank = next;
      spare = sparePerRank;
      layer.beginRank();
      Track track = null;
      for (int row = layer.table.from(rank), to = layer.table.to(rank); row < to; row++) {
        int style = layer.style(row);
        if (layer.end(row) >= start) {
          int id = lanes.lane(rank, layer.thread(row)) * TimelineLayer.STYLES + style;
          if (track == null || track.id != id) {
            track = open.computeIfAbsent(id, Track::new);
          }
          track.add(row);
        }
      }
      open.values().forEach(Track::flush);
      open.clear();
    }

    /** Says what was summed, if anything was. */
    void confess(List<String> parts) {
      if (summed > 0) {
        parts.add(Words.format("%,d of %s", summed, Words.count(rows, layer.noun)));
      }
    }

    /** The bars of one style in one lane, and the one that is being summed. */
    private final class Track {
      final int id;
      private long written = start;
      private long from = Long.MIN_VALUE;
      private long until;
      private long busy;
      private int count;
      private int longest;
      private long longestBusy;

      Track(int id) {
        this.id = id;
      }

      void add(int row) {
        long begin = Math.max(from, layer.table.begin(row));
        long end = Math.max(begin, layer.end(row));
        boolean near = most > 1 && closeUps.touch(begin, end);
        boolean alone = most == 1 || (near && closeUps.touch(begin, begin));
        if (!alone && (near || end - begin >= span) && spare > 0) {
          alone = true;
          spare -= count > 0 ? 2 : 1;
        } else if (!alone && count > 0 && end - from > span && spare > 0) {
          spare--;
          flush();
        }
        if (alone) {
          flush();
        }
        long filled = layer.busy(row);
        if (count == 0 || filled > longestBusy) {
          longest = row;
          longestBusy = filled;
        }
        from = count == 0 ? begin : from;
        until = count == 0 ? end : Math.max(until, end);
        busy += filled;
        count++;
        if (alone || count == most) {
          flush();
        }
      }

      void flush() {
        if (count == 0) {
          return;
        }
        TimelineLayer.Label label = layer.label(rank, longest);
        tracks.add(id);
        gaps.add(from - written);
        lengths.add(until - from);
        counts.add(count);
        shares.add(
            until == from ? WHOLE : Math.round(WHOLE * Math.min(1, 1.0 * busy / (until - from))));
        names.add(lanes.text(label.name()));
        lines.add(lanes.text(label.line()));
        communicators.add(lanes.text(label.communicator()));
        amounts.add(label.amount());
        summed += count > 1 ? count : 0;
        written = until;
        busy = 0;
        count = 0;
      }
    }
  }
}
