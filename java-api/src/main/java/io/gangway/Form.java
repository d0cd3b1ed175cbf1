package io.gangway;

/** How a collective runs. In the order of {@code collectives.c}. */
enum Form {
  BLOCKING,
  ASYNC,
  PERSISTENT
}
