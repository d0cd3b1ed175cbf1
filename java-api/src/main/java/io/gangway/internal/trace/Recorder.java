package io.gangway.internal.trace;

import io.gangway.ProgressMode;
import io.gangway.bridge.StackCalls;
import io.gangway.bridge.TraceCalls;
import io.gangway.internal.report.Host;
import io.gangway.internal.report.Notices;
import io.gangway.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** This rank's recording, from its start to its end. */
public final class Recorder {
  /** Whether a trace was asked for. The compiler drops whatever this guards if none was. */
  public static final boolean ON = Settings.text("trace") != null;

  private static final int LAST_THREAD = 65_535;

  /** Set once. After the end the shim takes no more records. */
  private static volatile @Nullable Recorder active;

  private final TraceFile file;
  private final Sampler sampler;
  private final AtomicLong threads = new AtomicLong();
  private final Track main;
  private final ThreadLocal<Track> others = ThreadLocal.withInitial(this::newTrack);

  private Recorder(TraceFile file, TraceSettings settings) {
    this.file = file;
    int looking = file.definitions.name("finding a call site");
    TraceCalls.open(file.address(), looking, Surroundings.CLOCK_IS_COUNTER, settings.slowNanos());
    if (!StackCalls.start(new Sites(file.definitions))) {
      Notices.print("this JVM has no JVMTI, so the trace names no lines of the program");
    }
    sampler = new Sampler(file, settings.samplePeriodNanos());
    main = newTrack();
  }

  /** Begins the part of {@link #start} that needs no MPI, on a thread of its own. */
  public static void prepare() {
    if (ON) {
      Host.daemon("gangway-trace-start", () -> Surroundings.await()).start();
    }
  }

  /** Starts recording, on the thread that initialised MPI. A failure is only a notice. */
  public static void start(
      TraceSettings settings, int rank, int size, boolean peruse, ProgressMode progress) {
    if (!ON) {
      Notices.print("no trace is recorded, because MPI was in use before a trace was asked for");
      return;
    }
    TraceFile file;
    try {
      file = new TraceFile(settings, rank, size, peruse);
    } catch (IOException | InvalidPathException e) {
      String failure = "cannot record a trace in " + settings.folder() + ": " + cause(e);
      Notices.print(failure + ". The job goes on without");
      return;
    }
    Recorder recorder = new Recorder(file, settings);
    file.publish(progress);
    if (peruse) {
      PeruseRing.recordInto(file.peruse);
    }
    // The first name loads classes, which would otherwise delay the program.
    int unused = StackCalls.site(Thread.currentThread());
    recorder.sampler.start();
    active = recorder;
    file.beginTotals(recorder.main.paused(file.anchor, "making the trace file"));
  }

  /** These exceptions say nothing but a path. */
  private static String cause(Exception e) {
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (e instanceof NoSuchFileException) {
      return e.getMessage() + " cannot be created";
    }
    return e.getMessage() + (e instanceof FileAlreadyExistsException ? " is in the way" : "");
  }

  /** The calling thread's track, or null if this rank records nothing. */
  public static @Nullable Track track() {
    Recorder recorder = active;
    if (recorder == null) {
      return null;
    }
    return recorder.main.thread.equals(Thread.currentThread())
        ? recorder.main
        : recorder.others.get();
  }

  private Track newTrack() {
    int id = (int) Math.min(threads.incrementAndGet(), LAST_THREAD);
    Track track = new Track(id, file.definitions);
    if (id < LAST_THREAD) {
      file.definitions.thread(id, track.thread.getName());
      sampler.follow(track);
    }
    return track;
  }

  public static void define(Channel channel, @Nullable Channel parent, String creationTag) {
    if (active != null) {
      active.file.definitions.communicator(channel, parent == null ? 0 : parent.id, creationTag);
    }
  }

  public static void name(Channel channel, String name) {
    if (active != null) {
      active.file.definitions.communicatorName(channel, name);
    }
  }

  public static void aborting() {
    if (active != null) {
      active.file.setState(TraceFile.ABORTED);
    }
  }

  /** Ends the call that stands for the shutdown, and with it the recording. */
  public static void finish() {
    Recorder recorder = active;
    if (recorder == null) {
      return;
    }
    // Any thread may finish MPI, and its own track has the call open.
    Track finishing = track();
    if (finishing != null && finishing.isInCall()) {
      finishing.leave(false);
    }
    TraceCalls.close();
    recorder.sampler.finish();
    recorder.file.setState(TraceFile.FINALIZED);
    try {
      recorder.file.close();
    } catch (IOException e) {
      Notices.print("the trace may be incomplete: " + cause(e));
    }
  }
}
