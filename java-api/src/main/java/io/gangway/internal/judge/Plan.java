package io.gangway.internal.judge;

import io.gangway.internal.report.Amount;
import java.util.List;

/**
 * One rank's arguments to a collective.
 *
 * @param call the function, root and operation, which must be the same on all ranks
 * @param common an amount that must be the same too
 * @param sent by rank, what that one must expect; empty if the common amount says it all
 * @param expected by rank, what that one must send
 */
public record Plan(String call, Amount common, List<Amount> sent, List<Amount> expected) {
  /** A collective that moves none of the program's data. */
  public static Plan of(String function) {
    return new Plan(function, Amount.NOTHING, List.of(), List.of());
  }
}
