package io.gangway.internal.core;

import java.util.ArrayList;

/** A list that can make room ahead of time, for an entry that a full heap must not lose. */
public final class ReservingList<T> extends ArrayList<T> {
  private static final long serialVersionUID = 1;

  public ReservingList() {
    // A list of the default capacity ignores requests for up to ten places.
    super(0);
  }

  /** Makes sure that adding this many allocates nothing. */
  public void reserve(int count) {
    ensureCapacity(size() + count);
  }
}
