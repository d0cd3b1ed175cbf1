package io.gangway.analysis;

import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Scratch;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Totals;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.read.FolderReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A traced job's calls of one collective with one size.
 *
 * @param ranks the size of their communicator
 * @param bytes what a rank gave to one call
 * @param nanos the calls' time, summed over the ranks
 */
public record CollectiveUse(String function, int ranks, long bytes, long nanos) {
  /**
   * Reads the newest run of a trace folder. A line of code whose events were not kept counts with
   * its mean size, as a call of all ranks, whatever its function.
   *
   * @throws IOException with a message for the user, if the trace cannot be read
   */
  public static List<CollectiveUse> read(Path path) throws IOException {
    if (!Files.exists(path)) {
      throw new IOException(path + " does not exist");
    }
    if (!Files.isDirectory(path) && !path.toString().endsWith(FolderReader.SUFFIX)) {
      throw new IOException(
          path + " is no trace. Name the folder that GANGWAY_TRACE recorded into");
    }
    try (Scratch scratch = new Scratch(Runtime.getRuntime().maxMemory() / 2)) {
      Trace trace = FolderReader.read(path, 1, scratch, done -> {});
      Map<Kind, Long> nanos = new HashMap<>();
      Map<Integer, Integer> sizes = new HashMap<>();
      for (Rank rank : trace.ranks()) {
        addTotals(trace, rank.id(), addEvents(trace, rank.id(), sizes, nanos), nanos);
      }
      List<CollectiveUse> uses = new ArrayList<>();
      nanos.forEach(
          (kind, time) -> {
            if (kind.ranks > 1) {
              uses.add(
                  new CollectiveUse(trace.names().text(kind.name), kind.ranks, kind.bytes, time));
            }
          });
      return uses;
    }
  }

  private record Kind(int name, int ranks, long bytes) {}

  private record Place(int name, int site) {}

  /** Returns the places of the calls that it saw. */
  private static Set<Place> addEvents(
      Trace trace, int rank, Map<Integer, Integer> sizes, Map<Kind, Long> nanos) {
    Ops ops = trace.ops();
    Calls calls = trace.calls();
    Set<Place> seen = new HashSet<>();
    for (int op = ops.from(rank); op < ops.to(rank); op++) {
      int call = ops.postCall(op);
      if (ops.is(op, Ops.COLLECTIVE) && call != Table.NONE && ops.comm(op) >= 0) {
        int ranks =
            sizes.computeIfAbsent(ops.comm(op), comm -> trace.communicators().members(comm).length);
        seen.add(new Place(calls.name(call), calls.site(call)));
        Kind kind = new Kind(calls.name(call), ranks, ops.bytes(op));
        nanos.merge(kind, calls.end(call) - calls.begin(call), Long::sum);
      }
    }
    return seen;
  }

  private static void addTotals(Trace trace, int rank, Set<Place> seen, Map<Kind, Long> nanos) {
    for (Totals.Row row : trace.totals().rows(rank)) {
      if (!row.is(Totals.REGION)
          && row.calls() > 0
          && !seen.contains(new Place(row.name(), row.site()))) {
        nanos.merge(
            new Kind(row.name(), trace.size(), row.bytes() / row.calls()), row.nanos(), Long::sum);
      }
    }
  }
}
