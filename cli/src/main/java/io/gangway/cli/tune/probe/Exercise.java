package io.gangway.cli.tune.probe;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Op;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** One rank's calls of the collectives, made as a program makes them, and their right results. */
final class Exercise {
  /** Data repeats after so many items. A prime shows a part that lands in the wrong place. */
  private static final int PERIOD = 1021;

  private static final int PAGE_BYTES = 4096;
  private static final int MALLOC_OFFSET = 16;
  private static final long LATE_NANOS = 20_000_000;
  private static final Op COMPOSE = Op.ofLongs(Exercise::compose);

  private final Communicator comm;
  private final int rank;
  private final int ranks;
  private final Data input;
  private final Data output;

  Exercise(Communicator comm, long mostBytes) {
    this.comm = comm;
    rank = comm.rank();
    ranks = comm.size();
    int items = Math.toIntExact(Math.max(1, mostBytes / Long.BYTES));
    input = asFromMalloc(items);
    output = asFromMalloc(items);
    // The first touch of a page must not count against an algorithm.
    fill(input, 0, items, at -> number(0, at));
    fill(output, 0, items, at -> number(0, at));
  }

  /**
   * Starts where long Java arrays and C's buffers do within a page, since the rules are for those
   * too. Some algorithms are much slower there than on Gangway's own buffers.
   */
  private static Data asFromMalloc(int items) {
    Data room = Data.allocate(Datatype.LONG, (long) items + PAGE_BYTES / Long.BYTES);
    int offset = room.slice(0, 1).buffer().alignmentOffset(0, PAGE_BYTES);
    return room.slice(Math.floorMod(MALLOC_OFFSET - offset, PAGE_BYTES) / Long.BYTES, items);
  }

  /** Returns one call, which takes the number of calls before it. */
  IntConsumer call(Collective collective, Form form, long bytes) {
    IntConsumer atRoot = call(collective, form, count(bytes), form == Form.IN_PLACE);
    return form == Form.MOVING_ROOT ? n -> atRoot.accept(n % ranks) : n -> atRoot.accept(0);
  }

  private IntConsumer call(Collective collective, Form form, int count, boolean inPlace) {
    Datatype type = form == Form.ORDERED ? Datatype.LONG : Datatype.DOUBLE;
    Op op = form == Form.ORDERED ? COMPOSE : Op.SUM;
    Data in = input(collective, count).as(type);
    Data out = output(collective, count).as(type);
    return switch (collective) {
      case ALLREDUCE ->
          inPlace ? root -> comm.allReduce(out, op) : root -> comm.allReduce(in, out, op);
      case BCAST -> root -> comm.broadcast(out, root);
      case REDUCE ->
          inPlace ? root -> comm.reduce(out, op, root) : root -> comm.reduce(in, out, op, root);
      case ALLTOALL -> inPlace ? root -> comm.allToAll(out) : root -> comm.allToAll(in, out);
      case ALLGATHER -> inPlace ? root -> comm.allGather(out) : root -> comm.allGather(in, out);
      case BARRIER -> root -> comm.barrier();
    };
  }

  /** Returns the plain call in its non-blocking form. */
  IntConsumer nonBlocking(Collective collective, long bytes) {
    Data in = input(collective, count(bytes)).as(Datatype.DOUBLE);
    Data out = output(collective, count(bytes)).as(Datatype.DOUBLE);
    return switch (collective) {
      case ALLREDUCE -> n -> comm.allReduceAsync(in, out, Op.SUM).await();
      case BCAST -> n -> comm.broadcastAsync(out, 0).await();
      case REDUCE -> n -> comm.reduceAsync(in, out, Op.SUM, 0).await();
      case ALLTOALL -> n -> comm.allToAllAsync(in, out).await();
      case ALLGATHER -> n -> comm.allGatherAsync(in, out).await();
      case BARRIER -> n -> comm.barrierAsync().await();
    };
  }

  private Data input(Collective collective, int count) {
    return input.slice(0, collective == Collective.ALLTOALL ? (long) count * ranks : count);
  }

  private Data output(Collective collective, int count) {
    return output.slice(0, (long) count * collective.parts(ranks));
  }

  /** Makes calls on known data, and tells whether this rank got what it should. */
  boolean isRight(Collective collective, Form form, long bytes) {
    int count = count(bytes);
    int root = form == Form.MOVING_ROOT ? ranks - 1 : 0;
    boolean inPlace = form == Form.IN_PLACE;
    return switch (collective) {
      case ALLREDUCE, REDUCE -> {
        boolean right = reduces(collective, form, count, root, inPlace);
        yield (form != Form.ORDERED || reduces(collective, form, count, ranks - 1, true)) && right;
      }
      case BCAST -> broadcasts(count, root);
      case ALLTOALL, ALLGATHER -> exchanges(collective, count, inPlace);
      case BARRIER -> waitsForALateRank();
    };
  }

  private boolean reduces(Collective collective, Form form, int count, int root, boolean inPlace) {
    boolean ordered = form == Form.ORDERED;
    fill(output, 0, count, at -> 0);
    fill(inPlace ? output : input, 0, count, at -> ordered ? map(rank, at) : number(rank, at));
    call(collective, form, count, inPlace).accept(root);
    return (collective == Collective.REDUCE && rank != root)
        || holds(0, count, ordered ? this::allMaps : this::sum);
  }

  /** Ranks may describe one message with different types, which algorithms that cut it can miss. */
  private boolean broadcasts(int count, int root) {
    fill(output, 0, count, at -> number(rank, at));
    Data data = output.slice(0, count);
    try (Datatype row = Datatype.LONG.contiguous(count)) {
      comm.broadcast(rank == root && root != 0 ? data.as(row) : data, root);
    }
    return holds(0, count, at -> number(root, at));
  }

  private boolean exchanges(Collective collective, int count, boolean inPlace) {
    boolean gathers = collective == Collective.ALLGATHER;
    fill(output, 0, count * ranks, at -> 0);
    for (int part = 0; part < (gathers ? 1 : ranks); part++) {
      long source = (long) part * ranks + rank;
      int start = (gathers && inPlace ? rank : part) * count;
      fill(inPlace ? output : input, start, count, at -> number(source, at));
    }
    call(collective, Form.PLAIN, count, inPlace).accept(0);
    long first = gathers ? 0 : (long) rank * ranks;
    return IntStream.range(0, ranks)
        .allMatch(from -> holds(from * count, count, at -> number(first + from, at)));
  }

  /** The last rank comes late, by a time that it starts to count only once all have started. */
  private boolean waitsForALateRank() {
    long start = System.nanoTime();
    comm.barrierAsync().await();
    long due = System.nanoTime() + (rank == ranks - 1 ? LATE_NANOS : 0);
    while (System.nanoTime() - due < 0) {
      Thread.onSpinWait();
    }
    comm.barrier();
    return System.nanoTime() - start > LATE_NANOS / 2;
  }

  private static int count(long bytes) {
    return Math.toIntExact(bytes / Long.BYTES);
  }

  /** A small whole number as a double's bits, so that a sum is exact in any order. */
  private static long number(long source, int at) {
    return Double.doubleToRawLongBits((double) (source * PERIOD + at + 1));
  }

  private long sum(int at) {
    long total = (long) ranks * (ranks - 1) / 2 * PERIOD + ranks * (at + 1L);
    return Double.doubleToRawLongBits((double) total);
  }

  /** A map from x to ax + b, with an odd a in the upper half and b in the lower. */
  private static long map(long source, int at) {
    return ((source * PERIOD + at + 1) * 0x9E3779B97F4A7C15L) | (1L << 32);
  }

  /** Composing such maps is associative, and does not commute. */
  private static long compose(long first, long second) {
    int factor = (int) (first >> 32);
    int term = factor * (int) second + (int) first;
    int product = factor * (int) (second >> 32);
    return ((long) product << 32) | Integer.toUnsignedLong(term);
  }

  private long allMaps(int at) {
    return LongStream.range(1, ranks)
        .reduce(map(0, at), (all, next) -> compose(all, map(next, at)));
  }

  private static void fill(Data data, int start, int count, IntToLongFunction item) {
    long[] period = period(count, item);
    LongBuffer items = items(data, start);
    for (int done = 0; done < count; done += PERIOD) {
      items.put(period, 0, Math.min(PERIOD, count - done));
    }
  }

  private boolean holds(int start, int count, IntToLongFunction item) {
    long[] period = period(count, item);
    long[] found = new long[period.length];
    LongBuffer items = items(output, start);
    for (int done = 0; done < count; done += PERIOD) {
      int length = Math.min(PERIOD, count - done);
      items.get(found, 0, length);
      if (!Arrays.equals(found, 0, length, period, 0, length)) {
        return false;
      }
    }
    return true;
  }

  private static long[] period(int count, IntToLongFunction item) {
    long[] period = new long[Math.min(count, PERIOD)];
    Arrays.setAll(period, item);
    return period;
  }

  private static LongBuffer items(Data data, int start) {
    return data.buffer().order(ByteOrder.nativeOrder()).asLongBuffer().position(start);
  }
}
