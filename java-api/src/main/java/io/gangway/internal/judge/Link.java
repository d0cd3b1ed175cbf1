package io.gangway.internal.judge;

import io.gangway.internal.report.Host;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;

/** A rank's socket to the judge. Events gather in a buffer until somebody flushes it. */
public final class Link {
  /** Time for the launcher to forward the report, which the first rank to end may cut off. */
  private static final long FORWARDING_NANOS = 100_000_000;

  private static final long VERDICT_SECONDS = 10;

  private final Socket socket;
  private final EventWriter out;
  private final DataInputStream in;
  private final Map<Long, CountDownLatch> questions = new ConcurrentHashMap<>();
  private final CountDownLatch lost = new CountDownLatch(1);
  private long tickets;
  private volatile long events;
  private volatile boolean unheard;
  private volatile boolean convicted;
  private volatile boolean missed;

  private Link(Socket socket, String secret, int rank) throws IOException {
    this.socket = socket;
    out = new EventWriter(socket.getOutputStream());
    in = new DataInputStream(socket.getInputStream());
    DataOutputStream greeting = new DataOutputStream(socket.getOutputStream());
    greeting.writeUTF(secret);
    greeting.writeInt(rank);
    socket.setSoTimeout(5 * Court.PATIENCE_MILLIS);
    if (in.readLong() != Court.ADMITTED) {
      throw new IOException("something else listens there");
    }
    socket.setSoTimeout(0);
  }

  /** Connects to the first of the judge's addresses that answers. */
  public static Link connect(String invitation, int rank) throws IOException {
    List<String> words = List.of(invitation.split(" ", -1));
    IOException failure = new IOException("rank 0 has no network address");
    for (String address : words.subList(2, words.size())) {
      Socket socket = new Socket();
      try {
        int port = Integer.parseInt(words.get(1));
        socket.connect(new InetSocketAddress(address, port), Court.PATIENCE_MILLIS);
        socket.setTcpNoDelay(true);
        return new Link(socket, words.get(0), rank);
      } catch (IOException e) {
        socket.close();
        failure = new IOException("port " + words.get(1) + " at " + address + ": " + e, e);
      }
    }
    throw failure;
  }

  /** Starts to take answers. The task runs when the judge has stopped judging. */
  public void listen(Runnable whenUnheard) {
    Host.daemon(Court.THREAD, () -> hear(whenUnheard)).start();
  }

  private void hear(Runnable whenUnheard) {
    try {
      while (true) {
        long reply = in.readLong();
        while (!heed(reply, whenUnheard)) {
          Host.pauseForMemory();
        }
      }
    } catch (IOException gone) {
      if (convicted) {
        halt();
      }
      releaseAll(whenUnheard);
      lost.countDown();
    }
  }

  /** Returns false if the heap is too full for now. */
  private boolean heed(long reply, Runnable whenUnheard) {
    try {
      if (reply == Court.CONVICTED) {
        convicted = true;
      } else if (reply == Court.END) {
        halt();
      } else if (reply == Court.RESIGNED) {
        releaseAll(whenUnheard);
      }
      CountDownLatch question = questions.remove(reply);
      if (question != null) {
        question.countDown();
      }
      return true;
    } catch (OutOfMemoryError e) {
      return false;
    }
  }

  private void releaseAll(Runnable whenUnheard) {
    unheard = true;
    whenUnheard.run();
    questions.values().forEach(CountDownLatch::countDown);
  }

  /** Each rank ends itself. An abort would have every other rank say what it was doing. */
  private void halt() {
    convicted = true;
    System.out.flush();
    System.err.flush();
    for (long end = System.nanoTime() + FORWARDING_NANOS; System.nanoTime() - end < 0; ) {
      LockSupport.parkNanos(FORWARDING_NANOS / 10);
    }
    Runtime.getRuntime().halt(1);
  }

  /** Never returns once the job has been convicted, so that the program does no further harm. */
  public void stopIfConvicted() {
    while (convicted) {
      LockSupport.parkNanos(FORWARDING_NANOS);
    }
  }

  /** Whether the judge still compares the ranks' events. */
  public boolean isHeard() {
    return !unheard;
  }

  /** A number that changes with each event. */
  public long events() {
    return events;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Written only under the lock.
  public synchronized void tell(Event event) {
    stopIfConvicted();
    if (!unheard || event instanceof Event.Found) {
      events++;
      admitMiss();
      out.write(event);
    }
  }

  /** Notes that an event has been lost. The judge hears of that before any later one. */
  public void miss() {
    missed = true;
  }

  private void admitMiss() {
    if (missed) {
      out.write(new Event.Missed());
      missed = false;
    }
  }

  /** Tells an event unless there has been another since {@link #events} gave this number. */
  public synchronized boolean tellUnlessAfter(long known, Event event) {
    boolean current = events == known;
    if (current) {
      tell(event);
    }
    return current;
  }

  public synchronized void flush() {
    admitMiss();
    out.flush();
  }

  /** Tells the event that a ticket makes, and returns what opens with its answer. */
  public synchronized CountDownLatch ask(LongFunction<Event> withTicket) {
    CountDownLatch answer = new CountDownLatch(1);
    questions.put(++tickets, answer);
    tell(withTicket.apply(tickets));
    flush();
    if (unheard) {
      questions.remove(tickets);
      answer.countDown();
    }
    return answer;
  }

  /** Ends the link, once the judge has found the whole job right. */
  public void close() {
    unheard = true;
    try {
      socket.close();
    } catch (IOException expected) {
      // Nothing is left to say or hear.
    }
  }

  /** Ends the job for a mistake that this rank has found. It does not return. */
  public void accuse(Mistake.Kind kind, Mistake.Side... sides) {
    Mistake mistake = Mistake.of(kind, sides);
    tell(new Event.Found(mistake));
    flush();
    boolean unused = Thread.interrupted();
    try {
      unused = lost.await(VERDICT_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException expected) {
      // The job ends either way.
    }
    stopIfConvicted();
    System.err.print(mistake.report());
    halt();
  }
}
