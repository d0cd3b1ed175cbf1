package io.gangway.internal.report;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.bridge.Constants;
import io.gangway.bridge.JobCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;

/** Builds the exceptions for what MPI reports and for what Gangway refuses. */
public final class Errors {
  private Errors() {}

  /** Throws unless the code is {@code MPI_SUCCESS}. Hold the gate. */
  public static void check(int code, String operation) {
    if (code != 0) {
      throw fromCode(code, operation);
    }
  }

  /** Throws if a shim function returned a negated error code, else passes its result on. */
  public static long result(long result, String operation) {
    if (result < 0) {
      throw fromCode((int) -result, operation);
    }
    return result;
  }

  /** The exception for an MPI error code. Hold the gate. */
  public static MpiException fromCode(int code, String operation) {
    try (Call call = Call.openAnytime(operation)) {
      Block errorClass = call.out();
      Block text = call.reserve(Constants.number("MPI_MAX_ERROR_STRING"));
      JobCalls.errorClass(code, errorClass.address());
      JobCalls.errorString(code, text.address());
      return refuse(operation, ErrorClass.ofCode(errorClass.asInt()), text.asText().strip());
    }
  }

  /** The exception for a call that Gangway does not pass to MPI. */
  public static MpiException refuse(String operation, ErrorClass errorClass, String reason) {
    return new MpiException(operation, errorClass, reason);
  }
}
