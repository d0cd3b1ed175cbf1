package io.gangway.internal.collectives;

/** How a collective runs. In the order of {@code collectives.c}. */
public enum Form {
  BLOCKING,
  ASYNC,
  PERSISTENT
}
