package io.gangway.analysis.cause;

import io.gangway.analysis.model.Calls;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Spans;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Usage;
import io.gangway.analysis.model.Words;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Words the findings about delays: what was lost, the evidence, and what to do. */
final class DelayFindings {
  private static final int MAX_REMARKS = 2;

  private final Trace trace;
  private final Ops ops;
  private final Waits waits;
  private final Splits splits;
  private final Methods methods;

  DelayFindings(Trace trace, Waits waits, Splits splits, Methods methods) {
    this.methods = methods;
    this.trace = trace;
    this.waits = waits;
    this.splits = splits;
    ops = trace.ops();
  }

  Finding of(Cause cause) {
    Cause.Key key = cause.key;
    Cause.Occurrence worst = cause.worst;
    BitSet waiters = (BitSet) cause.waiters.clone();
    if (waiters.cardinality() > 1) {
      waiters.clear(key.rank());
    }
    String sampled =
        trace.lastName(Spans.Type.STACK, key.rank(), worst.thread(), worst.from(), worst.until());
    String site =
        Stream.of(
                trace.site(key.rank(), worst.call()),
                trace.site(key.rank(), cause.sitedCall),
                sampled)
            .filter(text -> !text.isEmpty())
            .findFirst()
            .orElse("");
    long middle = worst.from() + worst.length() / 2;
    String region = trace.lastName(Spans.Type.REGION, key.rank(), worst.thread(), middle, middle);

    List<String> evidence = new ArrayList<>();
    evidence.add(theWait(worst));
    addTransfer(evidence, key, worst);
    addConduct(evidence, key.rank(), worst.conduct());
    if (!sampled.isEmpty() && !sampled.equals(site)) {
      evidence.add("Meanwhile rank " + key.rank() + " was seen at " + sampled + ".");
    }
    if (!cause.relays.isEmpty()) {
      evidence.add(Words.capital(Words.ranks(cause.relays)) + " only passed the delay on.");
    }
    if (cause.occurrences > 1) {
      evidence.add(
          Words.format(
              "It happened %,d times; the longest took %s.",
              cause.occurrences, Words.time(worst.length())));
    }
    addRemarks(evidence, key.rank(), waiters, worst);
    String summary =
        Words.format(
            "Rank %d %s%s. %s lost %s%s.",
            key.rank(),
            deed(cause),
            because(key.reason(), worst.conduct()),
            Words.capital(Words.ranks(cause.waiters)),
            Words.time(cause.lost),
            cause.waiters.cardinality() > 1 ? " in all" : "");
    return new Finding(
        key.kind(),
        key.rank(),
        key.reason(),
        cause.delay,
        cause.lost,
        cause.occurrences,
        waiters,
        cause.relays,
        new Finding.Place(worst.from(), worst.until(), site, region),
        new Finding.Story(summary, evidence, advice(key), List.of()),
        saving(cause),
        methods.of(List.of(cause)));
  }

  /** A delay shortens the run as far as it reached the other ranks. Pending traffic only moves. */
  private long saving(Cause cause) {
    return cause.key.kind() == Kind.PENDING_TRAFFIC
        ? 0
        : Math.min(cause.delay, cause.lost / Math.max(1, trace.ranks().size() - 1));
  }

  private String deed(Cause cause) {
    String time = Words.time(cause.delay) + (cause.occurrences > 1 ? " in total" : "");
    String collective = trace.function(ops.postCall(waits.op(cause.worst.waitRow())));
    return switch (cause.key.kind()) {
      case LATE_SENDER -> "sent late by " + time;
      case LATE_RECEIVER -> "posted its receive late by " + time;
      case LATE_TO_COLLECTIVE -> "came to " + collective + " late by " + time;
      case PENDING_TRAFFIC ->
          "had messages open across " + collective + ", and moving them took " + time;
      default -> "left a transfer standing for " + time + " although both sides had posted";
    };
  }

  private static String because(Reason reason, Conduct conduct) {
    return switch (reason) {
      case COMPUTING ->
          isAsleep(conduct)
              ? ", because it was asleep or blocked in its own code"
              : ", because it was computing";
      case GC -> ", because the garbage collector had stopped it";
      case PAGE_FAULTS -> ", because it was taking page faults";
      case DESCHEDULED -> ", because it had no CPU";
      case TRACING -> ", because the tracer had paused it";
      case UNKNOWN -> "";
    };
  }

  private static boolean isAsleep(Conduct conduct) {
    Usage.Amounts used = conduct.usage();
    return used != null && 4 * (used.cpu() + used.lost()) < conduct.until() - conduct.from();
  }

  private String theWait(Cause.Occurrence worst) {
    int wait = worst.waitRow();
    int op = waits.op(wait);
    int call = ops.waitCall(op);
    String site = trace.site(waits.rank(wait), call);
    String what = trace.communicators().name(ops.comm(op));
    if (!ops.is(op, Ops.COLLECTIVE)) {
      int sized = ops.is(op, Ops.SEND) || ops.partner(op) == Table.NONE ? op : ops.partner(op);
      what =
          (trace.isTextLog() ? "count " + ops.bytes(sized) : Words.bytes(ops.bytes(sized)))
              + (ops.is(op, Ops.SEND) ? " to rank " : " from rank ")
              + ops.peer(op)
              + (trace.isTextLog() ? "" : ", tag " + ops.tag(op) + " on " + what);
    }
    return Words.format(
        "Rank %d waited %s in %s (%s)%s%s.",
        waits.rank(wait),
        Words.time(waits.end(wait) - waits.begin(wait)),
        trace.function(call),
        what,
        site.isEmpty() ? "" : " at " + site,
        trace.calls().is(call, Calls.OPEN) ? ", and was still waiting when the trace ended" : "");
  }

  private void addTransfer(List<String> evidence, Cause.Key key, Cause.Occurrence worst) {
    int op = waits.op(worst.waitRow());
    if (ops.is(op, Ops.COLLECTIVE)) {
      Splits.Split split = splits.split(op);
      evidence.add(
          Words.format(
              "That call splits into %s for the last rank, %s for pending traffic and %s for the collective itself.",
              Words.time(split.waiting() + split.tracing()),
              Words.time(split.pending()),
              Words.time(split.own())));
      if (key.kind() == Kind.PENDING_TRAFFIC && split.pending() > 0) {
        evidence.add(
            Words.format(
                "Rank %d had about %s of sends and receives open.",
                ops.rank(splits.carrier(op)), Words.bytes(splits.carried(splits.carrier(op)))));
      }
    } else if (key.kind() == Kind.STALLED_TRANSFER
        && ops.is(op, Ops.RECEIVE)
        && ops.partner(op) != Table.NONE) {
      int send = ops.partner(op);
      if (key.rank() == ops.rank(op) && ops.done(send) < worst.from() + worst.length() / 2) {
        evidence.add(
            Words.format(
                "Rank %d had handed over the whole message after %s, so the sender was not the cause.",
                ops.rank(send), Words.time(ops.done(send) - ops.begin(send))));
        addHeldUp(evidence, send, worst);
      }
    }
  }

  /** Mentions the sender's next message, if it had to queue behind the stalled one. */
  private void addHeldUp(List<String> evidence, int send, Cause.Occurrence worst) {
    for (int next = send + 1;
        next < ops.to(ops.rank(send)) && ops.begin(next) < worst.until();
        next++) {
      int receive = ops.partner(next);
      if (ops.is(next, Ops.SEND)
          && ops.peer(next) == ops.peer(send)
          && receive != Table.NONE
          && ops.isDone(next)
          && Delivery.isUnexpected(trace, receive)) {
        evidence.add(
            Words.format(
                "Its next message arrived unexpected, and that send took %s: a consequence.",
                Words.time(ops.done(next) - ops.begin(next))));
        return;
      }
    }
  }

  private void addConduct(List<String> evidence, int rank, Conduct conduct) {
    String window = "In those " + Words.time(conduct.until() - conduct.from());
    Usage.Amounts used = conduct.usage();
    if (conduct.reason() == Reason.GC) {
      String collector =
          trace.lastName(Spans.Type.COLLECTION, rank, 0, conduct.from(), conduct.until());
      evidence.add(
          Words.format(
              "%s, the collector%s stopped rank %d for %s.",
              window,
              collector.isEmpty() ? "" : " (" + collector + ")",
              rank,
              Words.time(conduct.collecting())));
    } else if (conduct.reason() == Reason.TRACING) {
      evidence.add(
          Words.format(
              "%s, the tracer held rank %d for %s.", window, rank, Words.time(conduct.tracing())));
    } else if (used != null) {
      evidence.add(
          Words.format(
              "%s, rank %d ran for %s (%s in the kernel), was denied a CPU for %s, took %s and paused %s for the collector.",
              window,
              rank,
              Words.time(used.cpu()),
              Words.time(Math.min(used.cpu(), used.kernel())),
              Words.time(used.lost()),
              Words.count(used.minorFaults() + used.majorFaults(), "page fault"),
              Words.time(conduct.collecting())));
    } else if (conduct.reason() == Reason.COMPUTING) {
      evidence.add("Rank " + rank + " was outside MPI; no samples say more.");
    }
    if (2 * conduct.inside() > conduct.until() - conduct.from() && !trace.isTextLog()) {
      evidence.add(
          "Rank "
              + rank
              + " spent most of that time inside MPI, longest in "
              + trace.function(conduct.longestCall())
              + ".");
    }
  }

  private void addRemarks(
      List<String> evidence, int culprit, BitSet waiters, Cause.Occurrence worst) {
    Spans remarks = trace.spans(Spans.Type.REMARK);
    IntStream.concat(IntStream.of(culprit), waiters.stream())
        .distinct()
        .mapToObj(
            rank -> Map.entry(rank, remarks.lastBy(rank, worst.until() + worst.length() / 10)))
        .filter(
            found ->
                found.getValue() >= remarks.from(found.getKey())
                    && remarks.begin(found.getValue()) >= worst.from())
        .limit(MAX_REMARKS)
        .forEach(
            found ->
                evidence.add(
                    Words.format(
                        "Rank %d logged \"%s\"%s.",
                        found.getKey(),
                        trace.names().text(remarks.name(found.getValue())),
                        found.getKey() == culprit ? "" : ", but that rank was only waiting")));
  }

  private String advice(Cause.Key key) {
    if (key.kind() == Kind.PENDING_TRAFFIC) {
      return "The collective is not slow: it does the transfers' work. Await the requests before it, or drop it if it only synchronises.";
    }
    return switch (key.reason()) {
      case GC ->
          "Allocate less between messages (reuse buffers), or give this rank a larger heap or a low-pause collector.";
      case PAGE_FAULTS ->
          "Allocate memory once and touch it before it matters: reuse buffers, and start the JVM with -Xms equal to -Xmx and -XX:+AlwaysPreTouch.";
      case DESCHEDULED ->
          "Give each rank a core of its own: check for other processes, oversubscription, CPU limits and the launcher's binding.";
      case TRACING ->
          "This delay is the tracer's, and is not there without it. Record to a faster, local folder.";
      case COMPUTING -> computingAdvice(key);
      case UNKNOWN ->
          trace.isTextLog()
              ? "Look at rank "
                  + key.rank()
                  + ": what kept it from MPI? Recording with GANGWAY_TRACE shows collector pauses, page faults and lost CPU time."
              : "Rank "
                  + key.rank()
                  + " was inside MPI. Look at that call, the network, and the library's settings (gangway vars).";
    };
  }

  private String computingAdvice(Cause.Key key) {
    String progress = trace.rank(key.rank()).progress();
    return switch (key.kind()) {
      case LATE_SENDER ->
          "Send as soon as the data is ready, balance the work, or let the receiver work meanwhile with receiveAsync.";
      case LATE_RECEIVER ->
          "Post the receive before the work, with receiveAsync, or let the sender go on with sendAsync.";
      case LATE_TO_COLLECTIVE ->
          "Balance the work, or use the asynchronous collective so that the others can go on.";
      default ->
          progress.equals("off") || progress.equals("manual")
              ? "MPI moves data only while it is called, and progress was "
                  + progress
                  + " on this rank. Set GANGWAY_PROGRESS=auto."
              : "MPI moves data only while it is called, and the progress engine did not run. See that it has a CPU, or test the request now and then.";
    };
  }
}
