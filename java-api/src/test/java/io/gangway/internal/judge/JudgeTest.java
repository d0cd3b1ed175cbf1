package io.gangway.internal.judge;

import static io.gangway.internal.judge.Event.ANY;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.internal.judge.Event.Envelope;
import io.gangway.internal.judge.Event.Need;
import io.gangway.internal.judge.Event.Place;
import io.gangway.internal.judge.Event.Role;
import io.gangway.internal.judge.Mistake.Kind;
import io.gangway.internal.report.Amount;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The judge's verdict does not depend on how the ranks' events overtake each other. */
class JudgeTest implements Verdicts {
  private static final int RANKS = 3;
  private static final List<Integer> ALL = List.of(0, 1, 2);

  private final List<Mistake> mistakes = new ArrayList<>();
  private final List<Long> answers = new ArrayList<>();
  private Judge judge = new Judge(RANKS, this);

  @Override
  public void answer(int rank, long ticket) {
    answers.add(ticket);
  }

  @Override
  public void convict(Mistake mistake) {
    mistakes.add(mistake);
  }

  @Override
  public void resign(String reason) {
    throw new AssertionError(reason);
  }

  private static Amount amount(int type) {
    return new Amount(8, type, false, "type " + type);
  }

  private static Event post(long id, Role role, int peer, int tag, int type) {
    return new Event.Posted(
        id, role, new Envelope(1, peer, tag), amount(type), new Place("MPI_Call", "line " + id));
  }

  private static Need need(Role role, long id, int peer) {
    return new Need(role, id, new Envelope(1, peer, 0), ALL, new Place("MPI_Call", ""));
  }

  private static Event stuck(boolean any, Need... needs) {
    return new Event.Stuck(
        List.of(new Event.Wait(new Place("MPI_Wait", ""), any, List.of(needs))), List.of());
  }

  /**
   * Ranks 1 and 2 send messages that each have a type of their own, and rank 0 receives them as MPI
   * would, with wildcards, and sees its receives end in any order.
   */
  private static List<Deque<Event>> traffic(Random random, int wrong) {
    List<Deque<Event>> streams =
        Stream.<Deque<Event>>generate(ArrayDeque::new).limit(RANKS).toList();
    List<int[]> inFlight = new ArrayList<>();
    for (int id = 1; id <= 30; id++) {
      int[] message = {id, 1 + random.nextInt(2), random.nextInt(2)};
      streams.get(message[1]).add(post(id, Role.SEND, 0, message[2], id));
      inFlight.add(message);
    }
    List<Event> ends = new ArrayList<>();
    for (int id = 1; !inFlight.isEmpty(); id++) {
      int[] like = inFlight.get(random.nextInt(inFlight.size()));
      Envelope asked =
          new Envelope(
              1, random.nextBoolean() ? ANY : like[1], random.nextBoolean() ? ANY : like[2]);
      int[] got =
          inFlight.stream()
              .filter(one -> one[1] == like[1] && asked.covers(one[1], one[2]))
              .findFirst()
              .orElseThrow();
      inFlight.remove(got);
      streams.get(0).add(post(id, Role.RECEIVE, asked.peer(), asked.tag(), 0));
      ends.add(new Event.Received(id, got[1], got[2], amount(got[0] == wrong ? -1 : got[0])));
      Collections.shuffle(ends, random);
      while (!ends.isEmpty() && (inFlight.isEmpty() || random.nextInt(3) == 0)) {
        streams.get(0).add(ends.remove(0));
      }
    }
    streams.forEach(stream -> stream.add(new Event.Finished(1, List.of())));
    return streams;
  }

  private void interleave(List<Deque<Event>> streams, Random random) {
    judge = new Judge(RANKS, this);
    mistakes.clear();
    answers.clear();
    while (!streams.stream().allMatch(Deque::isEmpty)) {
      int rank = random.nextInt(RANKS);
      for (int burst = random.nextInt(20); burst > 0 && !streams.get(rank).isEmpty(); burst--) {
        judge.take(rank, streams.get(rank).remove());
      }
    }
  }

  @Test
  void eachReceiveIsPairedWithItsOwnSend() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      interleave(traffic(random, 0), random);
      assertThat(mistakes).as("seed %d", seed).isEmpty();
      assertThat(answers).hasSize(RANKS);

      int wrong = 1 + random.nextInt(30);
      interleave(traffic(random, wrong), random);
      assertThat(mistakes)
          .as("seed %d", seed)
          .extracting(Mistake::kind)
          .containsExactly(Kind.TYPES);
      assertThat(mistakes.get(0).sides().get(0).site()).isEqualTo("line " + wrong);
      assertThat(answers).isEmpty();
    }
  }

  @Test
  void aRankWhoseReportIsOutOfDateIsNotCalledDeadlocked() {
    judge.take(0, post(1, Role.RECEIVE, 1, 0, 0));
    judge.take(0, stuck(false, need(Role.RECEIVE, 1, 1)));
    // Rank 0 has got this message, and has not said so yet.
    judge.take(1, post(1, Role.SEND, 0, 0, 0));
    judge.take(1, post(2, Role.RECEIVE, 0, 0, 0));
    judge.take(1, stuck(false, need(Role.RECEIVE, 2, 0)));
    assertThat(mistakes).isEmpty();

    judge.take(0, new Event.Received(1, 1, 0, amount(0)));
    judge.take(0, post(2, Role.RECEIVE, 1, 0, 0));
    judge.take(0, stuck(false, need(Role.RECEIVE, 2, 1)));
    assertThat(mistakes).extracting(Mistake::kind).containsExactly(Kind.DEADLOCK);
  }

  @Test
  void aLivingRankMayEndAWildcardOrAWaitForAnyButNotAWaitForAll() {
    judge.take(1, stuck(false, need(Role.RECEIVE, 1, 0)));
    judge.take(0, stuck(false, need(Role.RECEIVE, 1, ANY)));
    judge.take(0, stuck(true, need(Role.RECEIVE, 1, 1), need(Role.RECEIVE, 2, 2)));
    assertThat(mistakes).isEmpty();

    judge.take(0, stuck(false, need(Role.RECEIVE, 1, 1), need(Role.RECEIVE, 2, 2)));
    assertThat(mistakes.get(0).sides()).extracting(Mistake.Side::rank).containsExactly(0, 1);
  }

  @Test
  void aClaimFreesItsSenderOnlyOnceItsReceiveHasStarted() {
    Need next = new Need(Role.RECEIVE, 2, new Envelope(1, 0, 9), ALL, new Place("MPI_Call", ""));
    List<Event.Wait> waits = List.of(new Event.Wait(next.place(), false, List.of(next)));
    judge.take(0, post(1, Role.SEND, 1, 0, 0));
    judge.take(0, stuck(false, need(Role.SEND, 1, 1)));
    judge.take(1, post(1, Role.RECEIVE, 0, 0, 0));
    judge.take(1, new Event.Stuck(waits, List.of()));
    assertThat(mistakes).isEmpty();

    judge.take(1, new Event.Stuck(waits, List.of(1L)));
    assertThat(mistakes).extracting(Mistake::kind).containsExactly(Kind.TAGS);
  }

  @Test
  void aQuestionIsAnsweredOnlyOnceItsSendHasCome() {
    judge.take(0, post(1, Role.RECEIVE, ANY, 0, 0));
    judge.take(0, new Event.Received(1, 2, 0, amount(5)));
    judge.take(0, new Event.Asked(7, new Envelope(1, 2, 0)));
    assertThat(answers).isEmpty();
    judge.take(2, post(1, Role.SEND, 0, 0, 5));
    assertThat(answers).containsExactly(7L);
  }

  @Test
  void eventsCrossTheWireWholeWhileItsSharedValuesAreReplaced() throws IOException {
    List<Event> events = new ArrayList<>(List.of(stuck(true, need(Role.COLLECTIVE, 3, ANY))));
    Random random = new Random(1);
    for (int id = 0; id < 12_000; id++) {
      events.add(post(random.nextLong(), Role.SEND, ANY, random.nextInt(), id % 3));
      events.add(new Event.Received(Long.MIN_VALUE + id, id, Integer.MAX_VALUE, amount(-id)));
      events.add(new Event.Obscured(new Place("MPI_Call", "Gr\u00f6\u00dfe.java:" + id)));
      // Its place and amount may have been forgotten since.
      events.add(events.get(events.size() - 1 - random.nextInt(Math.min(events.size(), 9000))));
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    EventWriter writer = new EventWriter(bytes);
    for (Event event : events) {
      writer.write(event);
    }
    writer.flush();
    EventReader reader = new EventReader(new ByteArrayInputStream(bytes.toByteArray()));
    for (Event event : events) {
      assertThat(reader.read()).isEqualTo(event);
    }
  }
}
