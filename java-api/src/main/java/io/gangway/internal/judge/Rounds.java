package io.gangway.internal.judge;

import io.gangway.internal.judge.Event.Joined;
import io.gangway.internal.judge.Mistake.Kind;
import io.gangway.internal.judge.Mistake.Side;
import io.gangway.internal.report.Amount;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;

/** The collectives that some of their ranks have come to. A round is one of them. */
final class Rounds {
  private record Name(long context, long round) {}

  private final Verdicts verdicts;
  private final Map<Name, NavigableMap<Integer, Joined>> open = new LinkedHashMap<>();

  Rounds(Verdicts verdicts) {
    this.verdicts = verdicts;
  }

  /** Returns whether all ranks have now come. */
  boolean join(int rank, Joined joined) {
    Name name = new Name(joined.context(), joined.round());
    NavigableMap<Integer, Joined> round = open.computeIfAbsent(name, unused -> new TreeMap<>());
    round.headMap(rank).forEach((lower, earlier) -> compare(lower, earlier, rank, joined));
    round.tailMap(rank).forEach((higher, earlier) -> compare(rank, joined, higher, earlier));
    round.put(rank, joined);
    if (round.size() < joined.members()) {
      return false;
    }
    open.remove(name);
    round.forEach((member, each) -> verdicts.answer(member, each.ticket()));
    return true;
  }

  private void compare(int low, Joined first, int high, Joined second) {
    Plan one = first.plan();
    Plan two = second.plan();
    if (!one.call().equals(two.call()) || !one.common().matches(two.common())) {
      Function<Plan, String> deed =
          plan -> plan.common().bytes() == 0 ? "" : " on " + plan.common().text();
      convict(side(low, first, deed.apply(one)), side(high, second, deed.apply(two)));
    } else if (!one.sent().isEmpty() && !two.sent().isEmpty()) {
      comparePart(low, first, high, second);
      comparePart(high, second, low, first);
    }
  }

  private void comparePart(int sender, Joined sending, int receiver, Joined receiving) {
    Amount sent = sending.plan().sent().get(receiving.index());
    Amount expected = receiving.plan().expected().get(sending.index());
    if (!sent.matches(expected)) {
      convict(
          side(sender, sending, ", and sends " + sent.text() + " to rank " + receiver),
          side(receiver, receiving, ", and expects " + expected.text() + " from rank " + sender));
    }
  }

  private void convict(Side one, Side other) {
    verdicts.convict(Mistake.of(Kind.COLLECTIVES, one, other));
  }

  private static Side side(int rank, Joined joined, String detail) {
    return new Side(rank, "calls " + joined.plan().call() + detail, joined.place().site());
  }

  /** The members that have not come to a collective which the asking rank has come to. */
  List<Integer> absent(Event.Need need) {
    Map<Integer, Joined> round = open.get(new Name(need.envelope().context(), need.id()));
    return round == null
        ? List.of()
        : need.members().stream().filter(member -> !round.containsKey(member)).toList();
  }

  /** Convicts if a collective is left that only some ranks have started. */
  void finish() {
    for (NavigableMap<Integer, Joined> round : open.values()) {
      int members = round.firstEntry().getValue().members();
      String detail = ", as only %d of its %d ranks do".formatted(round.size(), members);
      List<Side> sides = new ArrayList<>();
      round.forEach((rank, joined) -> sides.add(side(rank, joined, detail)));
      verdicts.convict(new Mistake(Kind.ABSENT, sides));
    }
  }
}
