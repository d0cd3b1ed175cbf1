package io.gangway.internal.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** The machine that this rank runs on. */
public final class Host {
  private static final long RETRY_NANOS = 50_000_000;

  private Host() {}

  /** Its name, known without MPI or a name server; empty if the kernel does not tell. */
  public static String name() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    } catch (IOException e) {
      return "";
    }
  }

  public static boolean isVirtual(Thread thread) {
    // Thread.isVirtual() is newer than the JDK that Gangway is compiled for.
    return thread.getClass().getName().equals("java.lang.VirtualThread");
  }

  /** A thread of Gangway's own, which does not keep the JVM running. It has not been started. */
  public static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }

  /** Parks such a thread. An interrupt is dropped, since it would turn every pause into a spin. */
  public static void pause(long nanos) {
    boolean unused = Thread.interrupted();
    LockSupport.parkNanos(nanos);
  }

  /** Pauses such a thread before it tries again, since each try costs a full collection. */
  public static void pauseForMemory() {
    pause(RETRY_NANOS);
  }
}
