package io.gangway.analysis.cause;

/** What the rank at fault was doing. */
public enum Reason {
  COMPUTING("computing"),
  GC("gc"),
  PAGE_FAULTS("page-faults"),
  DESCHEDULED("descheduled"),
  TRACING("tracing"),
  UNKNOWN("unknown");

  private final String label;

  Reason(String label) {
    this.label = label;
  }

  /** Returns the name that scripts rely on. */
  public String label() {
    return label;
  }

  /** Tells whether something kept the rank from running its own code or MPI's. */
  boolean isPause() {
    return this != COMPUTING && this != UNKNOWN;
  }
}
