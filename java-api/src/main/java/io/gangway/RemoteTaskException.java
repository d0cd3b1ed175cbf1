package io.gangway;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * Stands for a task's exception that could not travel to rank 0, for example because it is not
 * serializable. It has the original's class name and message as its message, and the original's
 * stack trace, causes and suppressed exceptions.
 */
public final class RemoteTaskException extends RuntimeException {
  private static final long serialVersionUID = 1;

  // These keep a stand-in well within its codec's limits.
  private static final int MOST_EXCEPTIONS = 32;
  private static final int LONGEST_MESSAGE = 1 << 16;

  private RemoteTaskException(String message, StackTraceElement... trace) {
    super(message);
    setStackTrace(trace);
  }

  /** A line for the stack trace of a task's exception. */
  static RemoteTaskException thrownOn(int rank) {
    return new RemoteTaskException("thrown on rank " + rank);
  }

  static RemoteTaskException standingFor(Throwable original) {
    return copy(original, Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  private static RemoteTaskException copy(Throwable original, Set<Throwable> seen) {
    seen.add(original);
    RemoteTaskException copy = new RemoteTaskException(title(original), original.getStackTrace());
    Throwable cause = original.getCause();
    if (cause != null && isWanted(cause, seen)) {
      copy.initCause(copy(cause, seen));
    }
    for (Throwable suppressed : original.getSuppressed()) {
      if (isWanted(suppressed, seen)) {
        copy.addSuppressed(copy(suppressed, seen));
      }
    }
    return copy;
  }

  private static boolean isWanted(Throwable next, Set<Throwable> seen) {
    return seen.size() < MOST_EXCEPTIONS && !seen.contains(next);
  }

  private static String title(Throwable original) {
    try {
      String text = original.toString();
      return text.substring(0, Math.min(text.length(), LONGEST_MESSAGE));
    } catch (RuntimeException e) {
      return original.getClass().getName();
    }
  }
}
