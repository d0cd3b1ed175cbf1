package io.gangway.internal.report;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.bridge.Constants;
import io.gangway.bridge.JobCalls;
import io.gangway.bridge.MemoryCalls;
import java.lang.reflect.UndeclaredThrowableException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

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
    ByteBuffer answer =
        ByteBuffer.allocateDirect(Integer.BYTES + Constants.number("MPI_MAX_ERROR_STRING"))
            .order(ByteOrder.nativeOrder());
    long address = MemoryCalls.addressOf(answer);
    JobCalls.errorClass(code, address);
    JobCalls.errorString(code, address + Integer.BYTES);
    return refuse(operation, ErrorClass.ofCode(answer.getInt()), textOf(answer));
  }

  /** The exception for a call that Gangway does not pass to MPI. */
  public static MpiException refuse(String operation, ErrorClass errorClass, String reason) {
    return new MpiException(operation, errorClass, reason);
  }

  public static MpiException refuse(
      String operation, ErrorClass errorClass, String reason, @Nullable Throwable cause) {
    return (MpiException) refuse(operation, errorClass, reason).initCause(cause);
  }

  /** The C string from the buffer's position on, without the space around it. */
  public static String textOf(ByteBuffer buffer) {
    String all = StandardCharsets.UTF_8.decode(buffer) + "\0";
    return all.substring(0, all.indexOf('\0')).strip();
  }

  /** What to throw for a throwable of any kind. An {@link Error} is thrown from here. */
  public static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException e ? e : new UndeclaredThrowableException(thrown);
  }
}
