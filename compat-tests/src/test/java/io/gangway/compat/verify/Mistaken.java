package io.gangway.compat.verify;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a program of the {@link Catalogue}. It takes a communicator, and whether to make its
 * mistake. A comment of one star marks each line that the report must name.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Mistaken {
  /** The classes of error in the MPI Bugs Initiative, each with its nearest in MPI-CorrBench. */
  enum Family {
    INVALID_PARAMETER("Invalid parameter (ArgError)"),
    PARAMETER_MATCHING("Parameter matching (ArgMismatch)"),
    CALL_ORDERING("Call ordering (MisplacedCall, MissingCall)"),
    BUFFERING_HAZARD("Buffering hazard (MisplacedCall)"),
    LOCAL_CONCURRENCY("Local concurrency (MisplacedCall)"),
    REQUEST_LIFECYCLE("Request lifecycle (MissingCall)"),
    EPOCH_LIFECYCLE("Epoch lifecycle (MissingCall)"),
    GLOBAL_CONCURRENCY("Global concurrency"),
    MESSAGE_RACE("Message race"),
    RESOURCE_LEAK("Resource leak");

    final String label;

    Family(String label) {
      this.label = label;
    }
  }

  /** What becomes of the wrong program. */
  enum Result {
    CAUGHT("Caught"),
    /** It throws, with or without verifying. */
    IMPOSSIBLE("Impossible"),
    MISSED("Missed");

    final String label;

    Result(String label) {
      this.label = label;
    }
  }

  Family family();

  /** The mistake, as the manual names it. */
  String value();

  Result result() default Result.CAUGHT;

  /** Parts of the report. */
  String[] says() default {};
}
