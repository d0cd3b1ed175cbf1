package io.gangway.cli.tune.probe;

import java.util.List;
import java.util.Locale;

/**
 * The collectives that can be tuned, the one with the most to gain first. A call's size is that of
 * its data, or in an all-gather or all-to-all that of one rank's part.
 */
public enum Collective {
  ALLREDUCE,
  BCAST,
  REDUCE,
  ALLTOALL,
  ALLGATHER,
  BARRIER;

  /** Returns the name in the libraries' rules, such as {@code allreduce}. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the name in functions, such as {@code Allreduce}. */
  public String title() {
    return name().charAt(0) + word().substring(1);
  }

  public String function() {
    return "MPI_" + title();
  }

  public boolean reduces() {
    return this == ALLREDUCE || this == REDUCE;
  }

  /** Returns how many parts of the call's size its longest buffer holds. */
  public int parts(int ranks) {
    return this == ALLTOALL || this == ALLGATHER ? ranks : 1;
  }

  /** Returns the ways to call it. */
  public List<Form> forms() {
    return switch (this) {
      case ALLREDUCE -> List.of(Form.PLAIN, Form.IN_PLACE, Form.ORDERED);
      case BCAST -> List.of(Form.PLAIN, Form.MOVING_ROOT);
      case REDUCE -> List.of(Form.PLAIN, Form.IN_PLACE, Form.MOVING_ROOT, Form.ORDERED);
      case ALLTOALL, ALLGATHER -> List.of(Form.PLAIN, Form.IN_PLACE);
      case BARRIER -> List.of(Form.PLAIN);
    };
  }
}
