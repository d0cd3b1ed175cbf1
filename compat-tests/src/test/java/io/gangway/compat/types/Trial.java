package io.gangway.compat.types;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.PersistentRequest;
import io.gangway.Request;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;

/** One call of a collective on random data, whose every cell is then compared with a model. */
final class Trial {
  /** The forms of a collective, by the ending of their methods' names. */
  enum Form {
    BLOCKING(""),
    ASYNC("Async"),
    PERSISTENT("Init");

    final String ending;

    Form(String ending) {
      this.ending = ending;
    }
  }

  private record Watched(Cells cells, IntToLongFunction before, IntToLongFunction after) {}

  final int rank;
  final int size;

  /** Gives the same numbers on all ranks. */
  final SplittableRandom shared;

  /** The cells in an item. */
  final int width;

  final Datatype type;
  private final Communicator comm;
  private final Form form;
  private final long seed;
  private final SplittableRandom own;
  private final List<Watched> watched = new ArrayList<>();
  private int start;

  Trial(Communicator comm, Form form, Datatype gapped, long seed) {
    this.comm = comm;
    this.form = form;
    this.seed = seed;
    rank = comm.rank();
    size = comm.size();
    shared = new SplittableRandom(seed);
    own = new SplittableRandom(31 * seed + rank + 1);
    type = shared.nextInt(3) == 0 ? gapped : Datatype.INT;
    width = (int) type.size() / Integer.BYTES;
  }

  /** What a rank contributes in a cell. It changes with each start of a persistent collective. */
  long value(int contributor, int cell) {
    return (int)
        ((seed + 7919L * contributor + 104_729L * cell + 31L * start) * 0x9E3779B97F4A7C15L >> 32);
  }

  /** Data that starts as one function of its cells, and must end as another. */
  Data data(int items, IntToLongFunction before, IntToLongFunction after) {
    return data(type, items, before, after);
  }

  Data data(Datatype itemType, int items, IntToLongFunction before, IntToLongFunction after) {
    Cells cells = new Cells(own, itemType, items);
    watched.add(new Watched(cells, before, after));
    return cells.data;
  }

  /** This rank's contribution, which must not change. */
  Data input(int items) {
    return data(items, cell -> value(rank, cell), cell -> value(rank, cell));
  }

  /** Data whose cells start as -1. */
  Data output(int items, IntToLongFunction after) {
    return data(items, cell -> -1, after);
  }

  /** Calls the overload that takes these arguments, in this trial's form, and checks the data. */
  void run(String name, Object... arguments) {
    Class<?>[] classes =
        Arrays.stream(arguments)
            .map(argument -> argument instanceof Integer ? int.class : argument.getClass())
            .toArray(Class<?>[]::new);
    String what = name + form.ending + Arrays.deepToString(arguments) + " with seed " + seed;
    fill();

    Object result;
    try {
      result = Communicator.class.getMethod(name + form.ending, classes).invoke(comm, arguments);
    } catch (InvocationTargetException e) {
      throw new AssertionError(what, e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(what, e);
    }
    if (result instanceof PersistentRequest prepared) {
      try (prepared) {
        for (start = 1; start <= 2; start++) {
          fill();
          prepared.start().await();
          verify(what + ", start " + start);
        }
      }
      return;
    }
    if (result instanceof Request request) {
      request.await();
    }
    verify(what);
  }

  private void fill() {
    watched.forEach(each -> each.cells.fill(each.before));
  }

  private void verify(String what) {
    watched.forEach(each -> each.cells.verify(what, each.after));
  }
}
