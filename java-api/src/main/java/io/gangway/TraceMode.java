package io.gangway;

/** How much a trace records ({@code GANGWAY_TRACE_MODE}). Every mode keeps the profile's totals. */
public enum TraceMode {
  /**
   * The totals and the last few thousand calls, in less than 1 MB. It can stay on in production.
   */
  PROFILE,
  /** The totals and as many calls as the file holds. The default. */
  FULL,
  /**
   * Like {@link #FULL}, but the line of every call is read from the stack and none is inferred,
   * which adds microseconds to each.
   */
  EXACT
}
