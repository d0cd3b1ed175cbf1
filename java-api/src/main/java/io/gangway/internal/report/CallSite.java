package io.gangway.internal.report;

import java.util.Arrays;
import java.util.function.Predicate;

/** Finds where in the user's code a thread called Gangway. */
public final class CallSite {
  private static final int FRAMES = 6;

  private CallSite() {}

  /** The top of the thread's stack below Gangway's frames, each on a new line. */
  public static String of(Thread thread) {
    StringBuilder lines = new StringBuilder();
    int shown = 0;
    for (StackTraceElement frame : thread.getStackTrace()) {
      if ((shown > 0 || isUsers(frame.getClassName())) && shown++ < FRAMES) {
        lines.append("\n\tat ").append(frame);
      }
    }
    return lines.toString();
  }

  /** The line of the program that has called Gangway on this thread, or nothing. */
  public static String line() {
    return StackWalker.getInstance()
        .walk(frames -> frames.filter(frame -> isUsers(frame.getClassName())).findFirst())
        .map(frame -> line(frame.toStackTraceElement()))
        .orElse("");
  }

  /** The same for another thread. */
  public static String line(Thread thread) {
    return Arrays.stream(thread.getStackTrace())
        .filter(frame -> isUsers(frame.getClassName()))
        .findFirst()
        .map(CallSite::line)
        .orElse("");
  }

  /**
   * How many frames reach from this method's own to that of {@link #line()}, or to one past the
   * last. It counts those that traces hide, as of lambdas, whose class names have a slash.
   */
  public static int depth() {
    Predicate<String> passed = name -> !isUsers(name) || name.contains("/");
    long above =
        StackWalker.getInstance(StackWalker.Option.SHOW_HIDDEN_FRAMES)
            .walk(all -> all.map(StackWalker.StackFrame::getClassName).takeWhile(passed).count());
    return (int) above + 1;
  }

  /** Leaves out the class loader and the module. */
  private static String line(StackTraceElement frame) {
    String text = frame.toString();
    return text.substring(text.indexOf(frame.getClassName()));
  }

  /** Whether a class belongs to neither Gangway's runtime nor the JDK. */
  public static boolean isUsers(String className) {
    String inPackage = className.substring(0, className.lastIndexOf('.') + 1);
    return !(inPackage.equals("io.gangway.")
        || inPackage.equals("mpi.")
        || inPackage.equals("io.gangway.mpj.")
        || inPackage.startsWith("io.gangway.internal.")
        || inPackage.startsWith("io.gangway.bridge.")
        || inPackage.startsWith("java.")
        || inPackage.startsWith("javax.")
        || inPackage.startsWith("sun.")
        || inPackage.startsWith("com.sun.")
        || inPackage.startsWith("jdk."));
  }
}
