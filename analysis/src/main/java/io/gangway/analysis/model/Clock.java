package io.gangway.analysis.model;

/** Turns one clock's times into another's: {@code time + offset + drift * time}. */
public record Clock(long offset, double drift) {
  /** Changes nothing. */
  public static final Clock SAME = new Clock(0, 0);

  /** Converts a time. */
  public long apply(long time) {
    return time + offset + (long) (drift * time);
  }

  /** Returns the conversion that applies this one, then {@code next}. */
  public Clock then(Clock next) {
    return new Clock(next.apply(offset), drift + next.drift + drift * next.drift);
  }

  /** Returns the conversion in the other direction. */
  public Clock inverse() {
    double back = -drift / (1 + drift);
    return new Clock(-offset - (long) (back * offset), back);
  }
}
