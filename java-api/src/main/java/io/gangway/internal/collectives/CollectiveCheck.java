package io.gangway.internal.collectives;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.internal.collectives.CollectiveSummary.Amount;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.JoinedRequest;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.report.Errors;
import io.gangway.internal.settings.Settings;
import io.gangway.internal.types.Span;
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
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compares all ranks' arguments before each collective, if the user asks for that. The ranks swap
 * reports in one {@code MPI_Ialltoall}, which matches whatever form each rank has called.
 */
public final class CollectiveCheck {
  private enum Switch {
    OFF,
    ON,
    FALSE,
    TRUE
  }

  private static final int TEXT_BYTES = 96;
  private static final int AMOUNT_BYTES = 2 * Long.BYTES + 1 + TEXT_BYTES;
  private static final int REPORT_BYTES = TEXT_BYTES + 3 * AMOUNT_BYTES + 2 * Long.BYTES + 1;
  private static final int LISTED = 8;

  private static boolean on;

  /**
   * What one rank tells another. The sums of all ranks' balances are zero if every pair agrees, so
   * that ranks outside a pair that differs also fail, and do not wait for it.
   */
  private record Report(
      String call, Amount common, Amount sent, Amount expected, Balance balance) {}

  private record Balance(long bytes, long signatures, boolean untyped) {
    Balance plus(Balance other) {
      return new Balance(
          bytes + other.bytes, signatures + other.signatures, untyped || other.untyped);
    }
  }

  private CollectiveCheck() {}

  /** Reads the setting. */
  public static void configure() {
    Switch chosen = Settings.choice("check.collectives", Switch.OFF);
    on = chosen == Switch.ON || chosen == Switch.TRUE;
  }

  static boolean isOn() {
    return on;
  }

  /**
   * Runs the collective if the ranks agree. An asynchronous one starts at once, and fails later.
   */
  static @Nullable Object around(CollectiveSummary mine, Supplier<@Nullable Object> collective) {
    RequestState verdict = start(mine);
    if (mine.form() == Form.ASYNC) {
      RequestState started = CollectiveCall.request(collective.get());
      return JoinedRequest.of(mine.operation(), List.of(verdict, started));
    }
    verdict.awaitUninterruptibly();
    return collective.get();
  }

  private static RequestState start(CollectiveSummary mine) {
    CommHandle comm = mine.comm();
    byte[] out = write(mine);
    byte[] in = new byte[out.length];
    Span send = Span.of(out);
    Span receive = Span.of(in);
    try (Call call = Call.open(mine.operation())) {
      comm.live(call);
      RequestState exchange =
          CollectiveCall.request(
              CollectiveCall.execute(
                  Collective.ALLTOALL,
                  Form.ASYNC,
                  false,
                  comm,
                  send,
                  REPORT_BYTES,
                  null,
                  receive,
                  REPORT_BYTES,
                  null,
                  in.length,
                  null,
                  CollectiveCall.NO_ROOT));
      exchange.operation = mine.operation();
      Attachment memory = Objects.requireNonNull(exchange.attachment);
      exchange.attachment =
          new Attachment() {
            @Override
            public void succeeded(long received) {
              memory.succeeded(received);
              judge(mine, read(ByteBuffer.wrap(in)));
            }

            @Override
            public void release() {
              memory.release();
            }
          };
      return exchange;
    }
  }

  private static void judge(CollectiveSummary mine, List<Report> reports) {
    Amount typed =
        reports.stream()
            .map(Report::common)
            .filter(amount -> !amount.untyped())
            .findFirst()
            .orElse(mine.common());
    String call = fitted(mine.call());
    if (!reports.stream()
        .allMatch(other -> other.call.equals(call) && other.common.matches(typed))) {
      throw differ(
          mine,
          (mine.comm().inter ? "this rank calls " + call + ", but remote " : "") + list(reports));
    }
    if (mine.comm().inter) {
      return;
    }
    int rank = mine.comm().rank();
    Balance sum = new Balance(0, 0, false);
    for (int peer = 0; peer < reports.size(); peer++) {
      Report report = reports.get(peer);
      sum = sum.plus(report.balance);
      if (peer != rank) {
        requireMatch(mine, peer, report.sent, rank, mine.expected().apply(peer));
        requireMatch(mine, rank, mine.sent().apply(peer), peer, report.expected);
      }
    }
    if (sum.bytes != 0 || (sum.signatures != 0 && !sum.untyped)) {
      throw differ(mine, "two other ranks disagree about a part, and their errors name it");
    }
  }

  private static void requireMatch(
      CollectiveSummary mine, int from, Amount sent, int to, Amount expected) {
    if (!sent.matches(expected)) {
      throw differ(
          mine,
          "rank "
              + from
              + " sends "
              + sent.text()
              + " to rank "
              + to
              + ", which expects "
              + expected.text());
    }
  }

  /** Who calls what, with the smallest groups first. */
  private static String list(List<Report> reports) {
    Map<String, List<Integer>> groups = new LinkedHashMap<>();
    for (int rank = 0; rank < reports.size(); rank++) {
      Report report = reports.get(rank);
      String text = report.call + (report.common.bytes() == 0 ? "" : " on " + report.common.text());
      groups.computeIfAbsent(text, key -> new ArrayList<>()).add(rank);
    }
    StringJoiner all = new StringJoiner("; ");
    groups.entrySet().stream()
        .sorted((a, b) -> a.getValue().size() - b.getValue().size())
        .limit(LISTED)
        .forEach(group -> all.add(name(group.getValue()) + group.getKey()));
    return groups.size() == 1 ? all + ", with types that differ in their elements" : all.toString();
  }

  private static String name(List<Integer> ranks) {
    String first =
        ranks.stream().limit(LISTED).map(String::valueOf).collect(Collectors.joining(", "));
    String more = ranks.size() > LISTED ? " and " + (ranks.size() - LISTED) + " more" : "";
    return ranks.size() == 1 ? "rank " + first + " calls " : "ranks " + first + more + " call ";
  }

  private static MpiException differ(CollectiveSummary mine, String how) {
    return Errors.refuse(mine.operation(), ErrorClass.NOT_SAME, "the ranks differ: " + how);
  }

  private static byte[] write(CollectiveSummary mine) {
    int rank = mine.comm().rank();
    int peers = mine.comm().peers;
    Balance balance = new Balance(0, 0, false);
    for (int peer = 0; peer < peers; peer++) {
      if (peer != rank) {
        balance = balance.plus(weigh(mine.sent().apply(peer), rank, peer, 1));
        balance = balance.plus(weigh(mine.expected().apply(peer), peer, rank, -1));
      }
    }
    ByteBuffer out = ByteBuffer.allocate(peers * REPORT_BYTES);
    for (int peer = 0; peer < peers; peer++) {
      out.put(encode(mine.call()));
      for (Amount amount :
          List.of(mine.common(), mine.sent().apply(peer), mine.expected().apply(peer))) {
        out.putLong(amount.bytes()).putLong(amount.signature());
        out.put((byte) (amount.untyped() ? 1 : 0)).put(encode(amount.text()));
      }
      out.putLong(balance.bytes).putLong(balance.signatures).put((byte) (balance.untyped ? 1 : 0));
    }
    return out.array();
  }

  /** Each pair has a weight of its own, so that two mistakes do not cancel out. */
  private static Balance weigh(Amount amount, int from, int to, int sign) {
    long weight = sign * (new SplittableRandom((long) from << 32 | to).nextLong() | 1);
    return new Balance(weight * amount.bytes(), weight * amount.signature(), amount.untyped());
  }

  private static List<Report> read(ByteBuffer in) {
    List<Report> reports = new ArrayList<>();
    while (in.hasRemaining()) {
      reports.add(
          new Report(
              readText(in),
              readAmount(in),
              readAmount(in),
              readAmount(in),
              new Balance(in.getLong(), in.getLong(), in.get() != 0)));
    }
    return reports;
  }

  private static Amount readAmount(ByteBuffer in) {
    return new Amount(in.getLong(), in.getLong(), in.get() != 0, readText(in));
  }

  private static String readText(ByteBuffer in) {
    byte[] text = new byte[TEXT_BYTES];
    in.get(text);
    return new String(text, StandardCharsets.UTF_8).trim();
  }

  private static byte[] encode(String text) {
    return Arrays.copyOf(text.getBytes(StandardCharsets.UTF_8), TEXT_BYTES);
  }

  /** The text as other ranks get it. */
  private static String fitted(String text) {
    return readText(ByteBuffer.wrap(encode(text)));
  }
}
