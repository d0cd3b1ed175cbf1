package io.gangway.internal.trace;

import io.gangway.bridge.UsageCalls;
import io.gangway.internal.report.Host;
import java.lang.management.GarbageCollectorMXBean;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The thread that writes the sample ring: CPU time, page faults and collections. */
final class Sampler implements Runnable {
  /** Each thread that is followed costs two system calls a period. */
  private static final int MOST_THREADS = 8;

  final List<Followed> followed = new CopyOnWriteArrayList<>();

  private final TraceFile file;
  private final long period;
  private final List<GarbageCollectorMXBean> collectors = Surroundings.COLLECTORS;
  private final long[] collectedMillis;
  private final long[] usage = new long[UsageCalls.WORDS];

  private long collectorsReadAt = System.nanoTime();
  private volatile boolean finished;

  /** A thread that this and the {@link StackSampler} look at. */
  static final class Followed {
    final Track track;
    private final long files = UsageCalls.open();

    /** When the last call began that has been given its site. */
    long placed;

    private Followed(Track track) {
      this.track = track;
    }
  }

  Sampler(TraceFile file, long period) {
    this.file = file;
    this.period = period;
    collectedMillis = new long[collectors.size()];
    for (int i = 0; i < collectedMillis.length; i++) {
      collectedMillis[i] = collectors.get(i).getCollectionTime();
    }
  }

  void start() {
    sample();
    Host.daemon("gangway-sampler", this).start();
    Host.daemon("gangway-stacks", new StackSampler(this, period)).start();
  }

  /** Samples the calling thread from now on, if there is room. */
  void follow(Track track) {
    boolean engine = track.thread.getName().equals("gangway-progress");
    if (followed.size() < MOST_THREADS && !engine && !Host.isVirtual(Thread.currentThread())) {
      followed.add(new Followed(track));
    }
  }

  /** Takes a last sample. The thread writes nothing after this has returned. */
  synchronized void finish() {
    sample();
    finished = true;
    while (!followed.isEmpty()) {
      UsageCalls.close(followed.remove(0).files);
    }
  }

  @Override
  public void run() {
    while (!finished) {
      // A host's ranks share a clock, so on this grid a job loses their time once, not in turn.
      Host.pause(period - Math.floorMod(System.nanoTime(), period));
      sample();
    }
  }

  private synchronized void sample() {
    if (finished) {
      return;
    }
    sampleCollectors();
    for (int i = followed.size() - 1; i >= 0; i--) {
      Followed thread = followed.get(i);
      if (thread.track.thread.isAlive()) {
        long time = System.nanoTime();
        UsageCalls.read(thread.files, usage);
        long head = Format.head(Format.USAGE, thread.track.id, 0);
        file.samples.add(time, head, usage[0], usage[1], usage[2], usage[3]);
      } else {
        UsageCalls.close(followed.remove(i).files);
      }
    }
    file.setAlive(System.nanoTime());
  }

  private void sampleCollectors() {
    long from = collectorsReadAt;
    collectorsReadAt = System.nanoTime();
    for (int i = 0; i < collectedMillis.length; i++) {
      long millis = collectors.get(i).getCollectionTime();
      if (millis > collectedMillis[i]) {
        long head =
            Format.head(Format.COLLECTION, 0, file.definitions.name(collectors.get(i).getName()));
        long pause = (millis - collectedMillis[i]) * 1_000_000;
        file.samples.add(from, head, pause, 0, System.nanoTime(), 0);
        file.addCollection(from, pause);
        collectedMillis[i] = millis;
      }
    }
  }

  boolean isFinished() {
    return finished;
  }

  synchronized void addStack(long time, int thread, int site) {
    if (!finished) {
      file.samples.add(time, Format.head(Format.STACK, thread, 0), 0, 0, 0, Format.pair(0, site));
    }
  }
}
