package io.gangway.internal.collectives;

import static io.gangway.internal.collectives.CollectiveRunner.NO_ROOT;
import static io.gangway.internal.report.Amount.NOTHING;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.internal.collectives.CollectiveArguments.Side;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.JoinedRequest;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.Payload;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.judge.Plan;
import io.gangway.internal.report.Amount;
import io.gangway.internal.report.Errors;
import io.gangway.internal.settings.Settings;
import io.gangway.internal.types.OpHandle;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.TypeSignature;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares all ranks' arguments before one collective, if the user asks for that. The ranks swap
 * reports in one {@code MPI_Ialltoall}, which matches whatever form each rank has called. Many
 * ranks would send the square of their number in reports, so they reduce summaries instead.
 */
public final class CollectiveCheck {
  private static final int TEXT_BYTES = 96;
  private static final int REPORT_BYTES = TEXT_BYTES + 4 * (2 * Long.BYTES + 1 + TEXT_BYTES);
  private static final int LISTED = 8;

  static boolean on;

  /** The most ranks that swap reports. Tests lower it, to get to the summaries with few. */
  @SuppressWarnings("FieldCanBeFinal")
  private static int mostSwapping = 256;

  /**
   * What one rank tells another. The sum of all ranks' balances is nothing if every pair agrees, so
   * that ranks outside a pair that differs also fail, and do not wait for it.
   */
  private record Report(String call, Amount common, Amount sent, Amount expected, Amount balance) {}

  private final Form form;
  private final CommHandle comm;
  private final String operation;

  /** Whether this rank's amounts say anything about those of its peers. */
  private final boolean comparable;

  /** The function, root and operation, and an amount, which must be the same on all ranks. */
  private String call;

  private Amount common = NOTHING;

  /** By rank, what the receiver must expect, and what the sender must send. */
  private IntFunction<Amount> sent = peer -> NOTHING;

  private IntFunction<Amount> expected = peer -> NOTHING;

  /** Whether those two say anything. */
  private boolean pairwise;

  private CollectiveCheck(CollectiveRunner runner, CollectiveKind kind, int root, boolean inPlace) {
    form = runner.form;
    comm = runner.comm;
    operation = kind.function(form);
    comparable = !comm.inter && !kind.maySkipParts();
    call =
        operation + (root >= 0 && !comm.inter ? " with root " + root : inPlace ? " in place" : "");
  }

  public static void configure() {
    on = Settings.isOn("check.collectives");
  }

  static CollectiveCheck of(CollectiveArguments given) {
    boolean inPlace = given.out().data().equals(CollectiveRunner.IN_PLACE);
    CollectiveCheck check =
        new CollectiveCheck(given.runner(), given.kind(), given.root(), inPlace);
    if (given.op() != null) {
      check.call += " by " + given.op() + (given.op().commutes ? "" : " (not commutative)");
    }
    if (check.comparable) {
      check.expect(given.kind(), given.out(), given.in(), given.source(), given.root());
    }
    return check;
  }

  /** For the w forms, which are in place if there is nothing to send. */
  static CollectiveCheck of(
      CollectiveRunner runner, CollectiveKind kind, @Nullable List<Span> send, List<Span> receive) {
    CollectiveCheck check = new CollectiveCheck(runner, kind, NO_ROOT, send == null);
    if (check.comparable) {
      check.pairwise = true;
      List<Span> out = send == null ? receive : send;
      check.sent = peer -> amount(out.get(peer), out.get(peer).count);
      check.expected = peer -> amount(receive.get(peer), receive.get(peer).count);
    }
    return check;
  }

  private void expect(CollectiveKind kind, Side out, Side in, Side source, int root) {
    switch (kind) {
      case GATHERV -> sent = peer -> peer == root ? amount(out, peer) : NOTHING;
      case SCATTERV -> sent = peer -> amount(out, peer);
      case ALLGATHERV -> sent = peer -> amount(source, comm.rank());
      case ALLTOALLV -> sent = peer -> amount(source, peer);
      case REDUCE_SCATTER -> sent = peer -> amount(new Side(in.data(), 0, out.blocks()), peer);
      default -> {
        common = amount(kind == CollectiveKind.REDUCE_SCATTER_BLOCK ? in : source, comm.rank());
        return;
      }
    }
    pairwise = true;
    boolean fromRoot = kind == CollectiveKind.SCATTERV;
    expected = peer -> fromRoot && peer != root ? NOTHING : amount(in, peer);
  }

  /** Reports the collective for verifying, which waits for all ranks before a blocking one. */
  void announce(List<Span> read, List<Span> written) {
    try (Call gate = Call.open(operation)) {
      comm.live(gate);
      written.forEach(data -> data.requireWritable(operation));
      Stream.concat(read.stream(), written.stream()).forEach(data -> data.type.live(gate));
    }
    int peers = pairwise ? comm.peers : 0;
    Plan plan =
        new Plan(
            call,
            common,
            IntStream.range(0, peers).mapToObj(sent).toList(),
            IntStream.range(0, peers).mapToObj(expected).toList());
    // A persistent collective touches no memory until it is started.
    boolean runs = form != Form.PERSISTENT;
    List<Payload> in = runs ? List.copyOf(read) : List.of();
    List<Payload> out = runs ? List.copyOf(written) : List.of();
    if (form == Form.BLOCKING) {
      Observation.join(operation, comm, plan, in, out);
    } else {
      Observation.observer().joining(operation, comm, plan, false, in, out);
    }
  }

  /** Runs the collective if the ranks agree. An asynchronous one starts now, and fails later. */
  @Nullable Object around(Supplier<@Nullable Object> collective) {
    RequestState verdict;
    try (Call gate = Call.open(operation)) {
      comm.live(gate);
      verdict = Math.max(comm.size(), comm.peers) > mostSwapping ? summarise() : swap();
    }
    if (form == Form.ASYNC) {
      return JoinedRequest.of(operation, List.of(verdict, request(collective.get())));
    }
    verdict.awaitUninterruptibly();
    return collective.get();
  }

  private static RequestState request(@Nullable Object started) {
    return (RequestState) Objects.requireNonNull(started);
  }

  private RequestState swap() {
    byte[] reports = new byte[comm.peers * REPORT_BYTES];
    Side out = new Side(Span.of(write()), REPORT_BYTES, null);
    Side in = new Side(Span.of(reports), REPORT_BYTES, null);
    return start(
        CollectiveKind.ALLTOALL, out, in, null, () -> judge(read(ByteBuffer.wrap(reports))));
  }

  private RequestState summarise() {
    String size = common.bytes() == 0 ? "" : " on " + common.bytes() + " bytes";
    long[] calls = Extremes.write(comm.rank(), readText(ByteBuffer.wrap(encode(call))) + size);
    long[] types =
        Extremes.write(comm.rank(), common.untyped() ? "" : Long.toString(common.signature()));
    Amount own = balance();
    return JoinedRequest.of(
        operation,
        List.of(
            reduce(
                LongStream.concat(Arrays.stream(calls), Arrays.stream(types)).toArray(),
                OpHandle.MAX,
                most -> judgeExtremes(Extremes.read(calls, 0).get(0).text(), most)),
            reduce(
                new long[] {own.bytes(), own.signature(), own.untyped() ? 1 : 0},
                OpHandle.SUM,
                sum -> {
                  if (!new Amount(sum[0], sum[1], sum[2] != 0, "").matches(NOTHING)) {
                    throw differ("some rank sends a part that its receiver does not expect");
                  }
                })));
  }

  private RequestState reduce(long[] words, OpHandle op, Consumer<long[]> judge) {
    long[] result = new long[words.length];
    Side out = new Side(Span.of(words), words.length, null);
    Side in = new Side(Span.of(result), words.length, null);
    return start(CollectiveKind.ALLREDUCE, out, in, op, () -> judge.accept(result));
  }

  /** Starts a collective of the check's own, which fails if the judge throws. Hold the gate. */
  private RequestState start(
      CollectiveKind kind, Side out, Side in, @Nullable OpHandle op, Runnable judge) {
    CollectiveRunner async = new CollectiveRunner(Form.ASYNC, comm);
    RequestState exchange =
        request(new CollectiveArguments(async, kind, out, in, op, NO_ROOT).execute(false));
    exchange.operation = operation;
    Attachment memory = Objects.requireNonNull(exchange.attachment);
    exchange.attachment =
        new Attachment() {
          @Override
          public void succeeded(long received) {
            memory.succeeded(received);
            judge.run();
          }

          @Override
          public void release() {
            memory.release();
          }
        };
    return exchange;
  }

  private void judgeExtremes(String own, long[] most) {
    for (Extremes.Claim other : Extremes.read(most, 0)) {
      if (!other.text().equals(own)) {
        String who = (comm.inter ? "remote rank " : "rank ") + other.rank();
        throw differ("this rank calls " + own + ", but " + who + " calls " + other.text());
      }
    }
    List<Extremes.Claim> types = Extremes.read(most, Extremes.WORDS);
    if (types.size() > 1) {
      String who = "ranks " + types.get(0).rank() + " and " + types.get(1).rank();
      throw differ(who + " call " + own + ", with types that differ in their elements");
    }
  }

  private void judge(List<Report> reports) {
    Amount typed =
        reports.stream()
            .map(Report::common)
            .filter(one -> !one.untyped())
            .findFirst()
            .orElse(common);
    String asSent = readText(ByteBuffer.wrap(encode(call)));
    if (!reports.stream().allMatch(one -> one.call.equals(asSent) && one.common.matches(typed))) {
      throw differ(
          (comm.inter ? "this rank calls " + asSent + ", but remote " : "") + list(reports));
    }
    Amount sum = NOTHING;
    for (int peer = 0; comparable && peer < reports.size(); peer++) {
      Report report = reports.get(peer);
      sum = plus(sum, 1, report.balance);
      if (peer != comm.rank()) {
        requireMatch(peer, report.sent, comm.rank(), expected.apply(peer));
        requireMatch(comm.rank(), sent.apply(peer), peer, report.expected);
      }
    }
    if (!sum.matches(NOTHING)) {
      throw differ("two other ranks disagree about a part, and their errors name it");
    }
  }

  private void requireMatch(int from, Amount given, int to, Amount wanted) {
    if (!given.matches(wanted)) {
      String sending = "rank " + from + " sends " + given.text() + " to rank " + to;
      throw differ(sending + ", which expects " + wanted.text());
    }
  }

  /** Who calls what, with the smallest groups first. */
  private static String list(List<Report> reports) {
    Map<String, List<String>> groups = new LinkedHashMap<>();
    for (int rank = 0; rank < reports.size(); rank++) {
      Report report = reports.get(rank);
      String text = report.call + (report.common.bytes() == 0 ? "" : " on " + report.common.text());
      groups.computeIfAbsent(text, key -> new ArrayList<>()).add(Integer.toString(rank));
    }
    StringJoiner all = new StringJoiner("; ");
    groups.entrySet().stream()
        .sorted((a, b) -> a.getValue().size() - b.getValue().size())
        .limit(LISTED)
        .forEach(group -> all.add(name(group.getValue()) + group.getKey()));
    return groups.size() == 1 ? all + ", with types that differ in their elements" : all.toString();
  }

  private static String name(List<String> ranks) {
    String first = String.join(", ", ranks.subList(0, Math.min(LISTED, ranks.size())));
    String more = ranks.size() > LISTED ? " and " + (ranks.size() - LISTED) + " more" : "";
    return ranks.size() == 1 ? "rank " + first + " calls " : "ranks " + first + more + " call ";
  }

  private MpiException differ(String how) {
    return Errors.refuse(operation, ErrorClass.NOT_SAME, "the ranks differ: " + how);
  }

  private Amount balance() {
    Amount balance = NOTHING;
    for (int peer = 0; pairwise && peer < comm.peers; peer++) {
      if (peer != comm.rank()) {
        balance = plus(balance, weight(comm.rank(), peer), sent.apply(peer));
        balance = plus(balance, -weight(peer, comm.rank()), expected.apply(peer));
      }
    }
    return balance;
  }

  private byte[] write() {
    Amount balance = balance();
    ByteBuffer out = ByteBuffer.allocate(comm.peers * REPORT_BYTES);
    for (int peer = 0; peer < comm.peers; peer++) {
      out.put(encode(call));
      List.of(common, sent.apply(peer), expected.apply(peer), balance)
          .forEach(one -> write(out, one));
    }
    return out.array();
  }

  /** Each pair has a weight of its own, so that two mistakes do not cancel out. */
  private static long weight(int from, int to) {
    return new SplittableRandom((long) from << 32 | to).nextLong() | 1;
  }

  private static List<Report> read(ByteBuffer in) {
    List<Report> reports = new ArrayList<>();
    while (in.hasRemaining()) {
      String call = readText(in);
      reports.add(new Report(call, readAmount(in), readAmount(in), readAmount(in), readAmount(in)));
    }
    return reports;
  }

  private static Amount amount(Span data, long count) {
    return CollectiveRunner.isReal(data) ? TypeSignature.amount(data.type, count) : NOTHING;
  }

  private static Amount amount(Side side, int peer) {
    return amount(side.data(), side.blocks() == null ? side.count() : side.blocks().count(peer));
  }

  private static Amount plus(Amount sum, long weight, Amount more) {
    long signatures = sum.signature() + weight * more.signature();
    boolean untyped = sum.untyped() || more.untyped();
    return new Amount(sum.bytes() + weight * more.bytes(), signatures, untyped, "");
  }

  private static Amount readAmount(ByteBuffer in) {
    return new Amount(in.getLong(), in.getLong(), in.get() != 0, readText(in));
  }

  private static void write(ByteBuffer out, Amount amount) {
    out.putLong(amount.bytes()).putLong(amount.signature());
    out.put((byte) (amount.untyped() ? 1 : 0)).put(encode(amount.text()));
  }

  private static String readText(ByteBuffer in) {
    byte[] text = new byte[TEXT_BYTES];
    in.get(text);
    return new String(text, StandardCharsets.UTF_8).trim();
  }

  private static byte[] encode(String text) {
    return Arrays.copyOf(text.getBytes(StandardCharsets.UTF_8), TEXT_BYTES);
  }
}
