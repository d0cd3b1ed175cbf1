package io.gangway.analysis.report;

import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.report.Columns.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The lanes of a timeline, one for each thread that has something to show, and its texts. */
final class TimelineLanes {
  /** A rank's further threads share its last lane. */
  private static final int LANES_PER_RANK = 8;

  private static final int LONGEST_TEXT = 300;
  private static final int TEXT_CHARACTERS = 500_000;

  private final Trace trace;
  private final long start;
  private final Column ranks;
  private final Column names;
  private final Column froms;
  private final Column untils;

  /** For each rank, its threads in the order of their lanes, which follow its first. */
  private final Map<Integer, List<Integer>> threads = new HashMap<>();

  private final int[] firstLanes;
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<String> texts = new ArrayList<>();
  private int characters;
  private boolean dropsTexts;

  TimelineLanes(Trace trace, Columns columns) {
    this.trace = trace;
    start = trace.start();
    firstLanes = new int[trace.size()];
    ranks = columns.add("laneRank");
    names = columns.add("laneName");
    froms = columns.add("laneFrom");
    untils = columns.add("laneUntil");
    text("");
  }

  /** Adds a rank's main thread. Its other threads are added until the next rank begins. */
  void begin(int rank) {
    firstLanes[rank] = ranks.size();
    threads.put(rank, new ArrayList<>());
    add(rank, Rank.MAIN_THREAD);
  }

  boolean has(int rank) {
    return threads.containsKey(rank);
  }

  /** Returns the lane of a thread of the latest rank, which may be a new one. */
  int lane(int rank, int thread) {
    if (thread == Rank.MAIN_THREAD) {
      return firstLanes[rank];
    }
    List<Integer> known = threads.getOrDefault(rank, List.of());
    if (known.size() < LANES_PER_RANK && !known.contains(thread)) {
      add(rank, thread);
    }
    return find(rank, thread);
  }

  /** Returns the lane of a thread that has been asked for before. */
  int find(int rank, int thread) {
    List<Integer> known = threads.getOrDefault(rank, List.of());
    int index = known.indexOf(thread);
    return firstLanes[rank] + (index < 0 ? known.size() - 1 : index);
  }

  private void add(int rank, int thread) {
    List<Integer> known = threads.getOrDefault(rank, new ArrayList<>());
    known.add(thread);
    String name = trace.rank(rank).threads().getOrDefault(thread, "");
    ranks.add(rank);
    names.add(
        text(
            known.size() == LANES_PER_RANK
                ? "other threads"
                : name.isEmpty() ? "thread " + thread : name));
    froms.add(trace.rank(rank).lostStart() || trace.isTextLog() ? trace.start(rank) - start : 0);
    untils.add(trace.end(rank) - start);
  }

  /** Returns the number of a text in the page, which has room for only so many. */
  int text(String whole) {
    String text = whole.length() > LONGEST_TEXT ? whole.substring(0, LONGEST_TEXT) + "…" : whole;
    if (characters > TEXT_CHARACTERS && !numbers.containsKey(text)) {
      dropsTexts = true;
      text = "(name left out)";
    }
    return numbers.computeIfAbsent(
        text,
        added -> {
          texts.add(added);
          characters += added.length();
          return texts.size() - 1;
        });
  }

  List<String> texts() {
    return texts;
  }

  boolean dropsTexts() {
    return dropsTexts;
  }
}
