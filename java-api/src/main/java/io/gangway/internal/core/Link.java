package io.gangway.internal.core;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A place in a ring. Its owner makes it beforehand, so joining and leaving allocate nothing. */
public final class Link<T> {
  /** Null in the link that stands for the ring itself. */
  public final @Nullable T owner;

  private Link<T> previous = this;
  private Link<T> next = this;

  public Link(@Nullable T owner) {
    this.owner = owner;
  }

  /** The following link. That of a ring is its first, or the ring itself if it is empty. */
  public Link<T> next() {
    return next;
  }

  boolean isLinked() {
    return !equals(next);
  }

  /** Joins a ring before the given link, and so at its end if that is the ring itself. */
  public void join(Link<T> ring) {
    previous = ring.previous;
    next = ring;
    previous.next = this;
    ring.previous = this;
  }

  public void leave() {
    previous.next = next;
    next.previous = previous;
    previous = this;
    next = this;
  }

  /** The owners in this ring, in order. */
  public List<T> owners() {
    List<T> all = new ArrayList<>();
    for (Link<T> link = next; link.owner != null; link = link.next) {
      all.add(link.owner);
    }
    return all;
  }
}
