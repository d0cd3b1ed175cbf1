package io.gangway.internal.core;

/** A message's data, as the core hands it to an {@link Observer}. */
public interface Payload {
  /** The bytes of data, without gaps. */
  long bytes();
}
