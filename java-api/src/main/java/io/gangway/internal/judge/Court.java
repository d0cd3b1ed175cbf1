package io.gangway.internal.judge;

import io.gangway.internal.report.Host;
import io.gangway.internal.report.Notices;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * The judge's end of the sockets, with a thread for each rank. It admits only who knows its secret,
 * which travels through MPI, and stops listening once all ranks are there.
 */
public final class Court implements Verdicts {
  /** The name of every thread that verifying adds. */
  public static final String THREAD = "gangway-verify";

  // The replies that are not tickets.
  static final long ADMITTED = -1;
  static final long CONVICTED = -2;
  static final long RESIGNED = -3;
  static final long END = -4;

  static final int PATIENCE_MILLIS = 2000;

  private final int size;
  private final ServerSocket door;
  private final String secret;
  private final Judge judge;
  private final Map<Integer, DataOutputStream> ranks = new ConcurrentHashMap<>();

  private Court(int size, boolean oneHost) throws IOException {
    this.size = size;
    byte[] random = new byte[16];
    new SecureRandom().nextBytes(random);
    secret = HexFormat.of().formatHex(random);
    judge = new Judge(size, this);
    door = new ServerSocket(0, size, oneHost ? InetAddress.getLoopbackAddress() : null);
  }

  /** Starts a judge, and returns what {@link Link#connect} needs to reach it. */
  public static String open(int size, boolean oneHost) throws IOException {
    Court court = new Court(size, oneHost);
    Host.daemon(THREAD, court::admitAll).start();
    String addresses =
        oneHost
            ? court.door.getInetAddress().getHostAddress()
            : NetworkInterface.networkInterfaces()
                .flatMap(NetworkInterface::inetAddresses)
                .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
                .map(address -> address.getHostAddress().replaceFirst("%.*", ""))
                .collect(Collectors.joining(" "));
    return court.secret + " " + court.door.getLocalPort() + " " + addresses;
  }

  private void admitAll() {
    try (door) {
      while (ranks.size() < size) {
        admit(door.accept());
      }
    } catch (IOException e) {
      // The ranks that cannot connect say so, and end the job.
      Notices.print("GANGWAY_VERIFY cannot take a connection: " + e);
    }
  }

  private void admit(Socket socket) throws IOException {
    try {
      socket.setSoTimeout(PATIENCE_MILLIS);
      socket.setTcpNoDelay(true);
      DataInputStream in = new DataInputStream(socket.getInputStream());
      if (!in.readUTF().equals(secret)) {
        throw new IOException("it is no rank of this job");
      }
      int rank = in.readInt();
      socket.setSoTimeout(0);
      ranks.put(rank, new DataOutputStream(socket.getOutputStream()));
      answer(rank, ADMITTED);
      Host.daemon(THREAD, () -> hear(rank, in)).start();
    } catch (IOException stranger) {
      socket.close();
    }
  }

  private void hear(int rank, DataInputStream in) {
    try (in) {
      judgeAll(rank, new EventReader(in));
    } catch (IOException expected) {
      // The rank has ended, and if that was too early, the launcher ends the others.
    }
  }

  /** Returns once the judge has failed, and all ranks have been told so. */
  private void judgeAll(int rank, EventReader events) throws IOException {
    try {
      while (true) {
        judge.take(rank, events.read());
      }
    } catch (RuntimeException | Error e) {
      resignAfter(e);
    }
  }

  /** Outlasts a full heap, since the ranks would wait for this for ever. */
  private void resignAfter(Throwable failure) {
    synchronized (judge) {
      while (true) {
        try {
          judge.resign("its judge failed with " + failure);
          return;
        } catch (OutOfMemoryError e) {
          Host.pauseForMemory();
        }
      }
    }
  }

  @Override
  public void answer(int rank, long ticket) {
    DataOutputStream out = Objects.requireNonNull(ranks.get(rank));
    synchronized (out) {
      try {
        out.writeLong(ticket);
      } catch (IOException expected) {
        // A rank that has ended needs no answer.
      }
    }
  }

  @Override
  public void convict(Mistake mistake) {
    System.out.flush();
    System.err.print(mistake.report());
    System.err.flush();
    // All learn of the report before any ends. A rank that loses its judge would print its own.
    ranks.keySet().forEach(rank -> answer(rank, CONVICTED));
    ranks.keySet().forEach(rank -> answer(rank, END));
  }

  @Override
  public void resign(String reason) {
    Notices.print("from here on GANGWAY_VERIFY checks only buffers, because " + reason);
    ranks.keySet().forEach(rank -> answer(rank, RESIGNED));
  }
}
