package io.gangway.analysis.cause;

import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Spans;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Words the findings about what never happened: deadlocks, and unmatched operations. */
final class HangFindings {
  private static final int MAX_LINKS = 8;

  private final Trace trace;
  private final Ops ops;
  private final Hangs hangs;

  HangFindings(Trace trace, Hangs hangs) {
    this.trace = trace;
    this.hangs = hangs;
    ops = trace.ops();
  }

  List<Finding> find(List<Stray> strays) {
    List<Finding> findings = new ArrayList<>();
    Set<Stray> left = new LinkedHashSet<>(strays);
    for (Hangs.Hang hang : hangs.hangs()) {
      Set<Integer> core = hang.core().stream().map(Hangs.Link::op).collect(Collectors.toSet());
      Optional<Stray> slip =
          left.stream()
              .filter(
                  stray ->
                      stray.nearMiss() != Table.NONE
                          && (core.contains(stray.nearMiss())
                              || (hang.gone() != Table.NONE && core.contains(stray.send()))))
              .findFirst();
      findings.add(slip.isPresent() ? ofStrays(List.of(slip.get()), hang) : ofHang(hang));
      slip.ifPresent(left::remove);
      left.removeIf(
          stray ->
              hang.waiters().get(ops.rank(stray.send()))
                  || hang.waiters().get(ops.peer(stray.send())));
    }
    // In a job that was killed, other messages were simply on their way.
    Map<Integer, Boolean> finished = new HashMap<>();
    left.stream()
        .filter(
            stray ->
                finished.computeIfAbsent(ops.peer(stray.send()), hangs::hasFinished)
                    || (stray.nearMiss() != Table.NONE && hangs.isBlockedOn(stray.nearMiss())))
        .sorted(Comparator.comparing(stray -> stray.nearMiss() == Table.NONE))
        .collect(
            Collectors.groupingBy(
                stray -> ops.rank(stray.send()), TreeMap::new, Collectors.toList()))
        .values()
        .forEach(group -> findings.add(ofStrays(group, null)));
    return findings;
  }

  private Finding ofHang(Hangs.Hang hang) {
    boolean cycle = hang.gone() == Table.NONE;
    Comparator<Hangs.Link> byStart =
        Comparator.comparingLong(link -> trace.calls().begin(link.call()));
    Hangs.Link link =
        cycle ? Collections.max(hang.core(), byStart) : Collections.min(hang.core(), byStart);
    BitSet core = new BitSet();
    hang.core().forEach(member -> core.set(member.rank()));
    String summary;
    String advice;
    if (cycle) {
      summary =
          core.cardinality() == 1
              ? "Rank " + link.rank() + " waits for itself, so the job cannot go on."
              : Words.capital(Words.ranks(core))
                  + " wait for each other, so the job cannot go on. Rank "
                  + link.rank()
                  + " closed the cycle.";
      advice =
          hang.core().stream().anyMatch(member -> ops.is(member.op(), Ops.COLLECTIVE))
              ? "Every member must call the same collectives in the same order, and first send what others need to get there."
              : "Change the order of the calls on one rank, use sendReceive, or start the operations asynchronously and then await them all.";
    } else {
      summary =
          Words.format(
              "Rank %d %s without %s, so the job cannot go on.",
              hang.gone(),
              hangs.hasFinished(hang.gone()) ? "finished" : "died",
              ops.is(link.op(), Ops.COLLECTIVE)
                  ? "entering " + trace.function(link.call())
                  : ops.is(link.op(), Ops.SEND)
                      ? "receiving rank " + link.rank() + "'s message"
                      : "sending what rank " + link.rank() + " waits for");
      advice = "Look for an early exit, or a loop count that differs, on rank " + hang.gone() + ".";
    }
    return new Finding(
        cycle ? Kind.DEADLOCK : Kind.UNMATCHED,
        cycle ? link.rank() : hang.gone(),
        Reason.UNKNOWN,
        hangs.blockedFor(link.rank()),
        lost(hang.waiters()),
        1,
        hang.waiters(),
        core,
        place(link.rank(), link.call(), trace.end(link.rank())),
        new Finding.Story(summary, links(hang), advice, cycle(hang)));
  }

  private Finding ofStrays(List<Stray> strays, Hangs.@Nullable Hang hang) {
    int send = strays.get(0).send();
    int miss = strays.get(0).nearMiss();
    long count = strays.stream().mapToLong(Stray::count).sum();
    List<String> evidence = new ArrayList<>();
    strays.stream()
        .limit(MAX_LINKS)
        .forEach(
            stray ->
                evidence.add(
                    Words.format(
                        "Rank %d never received %s from rank %d (%s, %s).",
                        ops.peer(stray.send()),
                        Words.count(stray.count(), "message"),
                        ops.rank(send),
                        envelope(stray.send()),
                        Words.bytes(ops.bytes(stray.send())))));
    String summary =
        Words.format(
            "Rank %d sent %s that no rank received.",
            ops.rank(send), Words.count(count, "message"));
    String advice =
        "Receive every message before the job ends, or check the destination and the loop counts.";
    BitSet waiters = hang == null ? new BitSet() : hang.waiters();
    if (miss != Table.NONE) {
      boolean tag = ops.comm(miss) == ops.comm(send);
      summary =
          Words.format(
              "Rank %d sent %s, but rank %d asked for %s: probably a wrong %s.",
              ops.rank(send),
              tag ? "tag " + ops.tag(send) : "on " + comm(send),
              ops.rank(miss),
              tag ? "tag " + ops.tag(miss) : "it on " + comm(miss),
              tag ? "tag" : "communicator");
      advice =
          "Make the send and the receive agree. The trace cannot tell which of the two is wrong.";
      if (hang == null) {
        evidence.add(
            Words.format(
                "Rank %d's %s (%s)%s found no message.",
                ops.rank(miss),
                trace.function(ops.postCall(miss)),
                envelope(miss),
                at(ops.rank(miss), ops.postCall(miss))));
        waiters.set(ops.rank(miss), hangs.isBlockedOn(miss));
      }
    }
    if (hang != null) {
      evidence.addAll(links(hang));
    }
    BitSet receivers = new BitSet();
    receivers.set(ops.peer(send));
    return new Finding(
        Kind.UNMATCHED,
        ops.rank(send),
        Reason.UNKNOWN,
        waiters.stream().mapToLong(hangs::blockedFor).max().orElse(0),
        lost(waiters),
        count,
        waiters,
        receivers,
        place(ops.rank(send), ops.postCall(send), trace.end(ops.peer(send))),
        new Finding.Story(summary, evidence, advice, hang == null ? List.of() : cycle(hang)));
  }

  private long lost(BitSet waiters) {
    return waiters.stream().mapToLong(hangs::blockedFor).sum();
  }

  private static List<Integer> cycle(Hangs.Hang hang) {
    return hang.gone() == Table.NONE
        ? hang.core().stream().map(Hangs.Link::rank).toList()
        : List.of();
  }

  private List<String> links(Hangs.Hang hang) {
    List<String> lines = new ArrayList<>();
    hang.core().stream()
        .limit(MAX_LINKS)
        .forEach(
            link ->
                lines.add(
                    Words.format(
                        "Rank %d had waited %s for %s in %s (%s)%s.",
                        link.rank(),
                        Words.time(hangs.blockedFor(link.rank())),
                        ops.peer(link.op()) == Ops.ANY && !ops.is(link.op(), Ops.COLLECTIVE)
                            ? "any rank"
                            : "rank " + link.peer(),
                        trace.function(link.call()),
                        envelope(link.op()),
                        at(link.rank(), link.call()))));
    if (hang.core().size() > MAX_LINKS) {
      lines.add("So had " + Words.count(hang.core().size() - MAX_LINKS, "more rank") + ".");
    }
    return lines;
  }

  private Finding.Place place(int rank, int call, long until) {
    long from = trace.calls().begin(call);
    return new Finding.Place(
        from,
        Math.max(from, until),
        trace.site(rank, call),
        trace.lastName(Spans.Type.REGION, rank, trace.calls().thread(call), from, from));
  }

  private String at(int rank, int call) {
    String site = trace.site(rank, call);
    return site.isEmpty() ? "" : " at " + site;
  }

  private String comm(int op) {
    return trace.communicators().name(ops.comm(op));
  }

  private String envelope(int op) {
    String tag = ops.tag(op) == Ops.ANY ? "any tag" : "tag " + ops.tag(op);
    return ops.is(op, Ops.COLLECTIVE) ? comm(op) : tag + " on " + comm(op);
  }
}
