package io.gangway.internal.judge;

/** Takes what the judge decides. */
interface Verdicts {
  /** Lets a rank go on that has waited with this ticket. */
  void answer(int rank, long ticket);

  /** Ends the job. */
  void convict(Mistake mistake);

  /** Lets all ranks go on without the judge, for the given reason. */
  void resign(String reason);
}
