package io.gangway.tuning;

/** What a performance variable measures ({@code MPI_T_PVAR_CLASS_*}). */
public enum PerformanceClass {
  /** One of a set of states. */
  STATE,
  /** How much of a resource is in use. */
  LEVEL,
  /** The size of a resource. */
  SIZE,
  /** The share of a resource that is in use, from 0 to 1. */
  PERCENTAGE,
  /** The most that was in use. */
  HIGH_WATERMARK,
  /** The least that was in use. */
  LOW_WATERMARK,
  /** How often something happened. */
  COUNTER,
  /** A sum, such as of bytes. */
  AGGREGATE,
  /** Time spent: seconds if the type is floating-point. */
  TIMER,
  /** Anything else. */
  GENERIC
}
