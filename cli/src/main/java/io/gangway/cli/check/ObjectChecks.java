package io.gangway.cli.check;

import static io.gangway.cli.check.Trial.TAG;
import static io.gangway.cli.check.Trial.pattern;
import static io.gangway.cli.check.Trial.patternSum;

import io.gangway.RankExecutor;
import io.gangway.ThreadLevel;
import java.util.List;
import java.util.concurrent.Future;

/** Strings, arrays of unknown size, objects and tasks. */
final class ObjectChecks {
  private ObjectChecks() {}

  static void objects(Trial t) throws Exception {
    var coming = t.comm.receiveObjectAsync(List.class, t.previous, TAG);
    t.comm.sendObject(List.of("from", t.rank), t.next, TAG);
    t.expect("an object", coming.get(), List.of("from", t.previous));
    t.expect("a string", t.comm.broadcastString("rank № " + t.rank, 0), "rank № 0");
    List<int[]> arrays = t.comm.allGatherArrays(pattern(t.rank, t.rank % 3));
    t.expectInts("a gathered array", arrays.get(t.next), pattern(t.next, t.next % 3));
    int total = t.comm.allReduceObjects(t.rank + 1, Integer::sum);
    t.expect("a reduction of objects", total, patternSum(t.size, 0));
  }

  static void tasks(Trial t) throws Exception {
    if (t.mpi.threadLevel().compareTo(ThreadLevel.SERIALIZED) < 0) {
      throw new Check.Skipped("the thread level is " + t.mpi.threadLevel());
    }
    int argument = t.size;
    RankExecutor.run(
        t.comm,
        executor -> {
          Future<String> answer = executor.submit(() -> "task " + argument);
          t.expect("a task", answer.get(), "task " + argument);
        });
  }
}
