package io.gangway.internal.report;

/**
 * Some items, as far as two ranks can compare them.
 *
 * @param signature a hash of the sequence of basic elements
 * @param untyped whether they are plain bytes, which match any items of the same size
 */
public record Amount(long bytes, long signature, boolean untyped, String text) {
  public static final Amount NOTHING = new Amount(0, 0, false, "nothing");

  public boolean matches(Amount other) {
    return bytes == other.bytes && (untyped || other.untyped || signature == other.signature);
  }
}
