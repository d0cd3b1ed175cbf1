package io.gangway;

/** How blocking collectives wait. All ranks of a job must use the same mode. */
public enum CollectiveMode {
  /** Inside the library's blocking function, which matches ranks in any language. The default. */
  LIBRARY,
  /**
   * Gangway starts the library's non-blocking function, and offers its core to other processes
   * between polls. This is for hosts with more ranks than cores, and needs Gangway on every rank.
   */
  POLLED
}
