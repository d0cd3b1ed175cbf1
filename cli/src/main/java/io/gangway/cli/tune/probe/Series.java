package io.gangway.cli.tune.probe;

/**
 * Two kinds of call that are timed in turns. Times vary too much between launches to be compared,
 * so one launch must have both a candidate and the default. Rules go by size, and so can give them
 * to two sizes that are nearly the same. Where they cannot, as for a barrier, the calls take turns
 * with their non-blocking form, which no rule touches.
 *
 * @param bytes the size of the calls whose results are checked too
 * @param otherBytes the size that they are compared with, or {@link #NON_BLOCKING}
 */
public record Series(Collective collective, Form form, long bytes, long otherBytes) {
  public static final long NON_BLOCKING = -1;

  static Series parse(String line) {
    String[] words = line.split(" ", -1);
    return new Series(
        Collective.valueOf(words[0]),
        Form.valueOf(words[1]),
        Long.parseLong(words[2]),
        Long.parseLong(words[3]));
  }

  /** Returns its line in the program's plan. */
  public String line() {
    return collective + " " + form + " " + bytes + " " + otherBytes;
  }
}
