package io.gangway.internal.report;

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

  /** Whether a class belongs to neither Gangway's runtime nor the JDK. */
  public static boolean isUsers(String className) {
    String inPackage = className.substring(0, className.lastIndexOf('.') + 1);
    return !(inPackage.equals("io.gangway.")
        || inPackage.equals("mpi.")
        || inPackage.startsWith("io.gangway.internal.")
        || inPackage.startsWith("io.gangway.bridge.")
        || inPackage.startsWith("java.")
        || inPackage.startsWith("javax.")
        || inPackage.startsWith("sun.")
        || inPackage.startsWith("com.sun.")
        || inPackage.startsWith("jdk."));
  }
}
