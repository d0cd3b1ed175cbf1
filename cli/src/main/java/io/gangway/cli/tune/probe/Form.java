package io.gangway.cli.tune.probe;

/** A way to call a collective. An algorithm that suits one can be slow or wrong in another. */
public enum Form {
  /** Separate buffers, a sum of doubles, and rank 0 as the root. */
  PLAIN("as usual"),
  IN_PLACE("in place"),
  /** Each call has the next rank as its root. */
  MOVING_ROOT("with another root"),
  ORDERED("with an operation that does not commute");

  public final String words;

  Form(String words) {
    this.words = words;
  }
}
