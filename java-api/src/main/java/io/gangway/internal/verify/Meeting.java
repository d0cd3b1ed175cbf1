package io.gangway.internal.verify;

import io.gangway.SendMode;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Completion;
import io.gangway.internal.core.Ending;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.judge.Court;
import io.gangway.internal.judge.Link;
import io.gangway.internal.judge.Mistake;
import io.gangway.internal.messages.MessageRequest;
import io.gangway.internal.messages.Receives;
import io.gangway.internal.messages.Sends;
import io.gangway.internal.report.Host;
import io.gangway.internal.settings.Debugging;
import io.gangway.internal.types.Span;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Connects the ranks to the judge, just after MPI has started. Only rank 0 is sent anything before
 * all have reported to it, so a rank that does not verify gets no message that it might mistake.
 */
final class Meeting {
  private static final long PATIENCE_NANOS = 10_000_000_000L;
  private static final int TEXT_BYTES = 4096;
  private static final int NAMED = 8;

  private final CommHandle world;
  private final long patience;

  private Meeting(CommHandle world) {
    this.world = world;
    patience = Debugging.isOn() ? Waiter.FOREVER : PATIENCE_NANOS;
  }

  /** Returns this rank's link, or ends the job. Hold the gate. */
  static Link hold(CommHandle world) {
    Meeting meeting = new Meeting(world);
    try {
      return Link.connect(world.rank() == 0 ? meeting.invite() : meeting.attend(), world.rank());
    } catch (IOException e) {
      throw fail("rank " + world.rank() + " needs a TCP connection to rank 0, but: " + e);
    }
  }

  /** Names the set of processes that reach each other on loopback. */
  private static String network() throws IOException {
    return Host.name() + " " + Files.readSymbolicLink(Path.of("/proc/self/ns/net"));
  }

  private String invite() throws IOException {
    List<byte[]> texts = new ArrayList<>();
    List<RequestState> reports = new ArrayList<>();
    for (int rank = 1; rank < world.size(); rank++) {
      texts.add(new byte[TEXT_BYTES]);
      reports.add(receive(texts.get(rank - 1), rank));
    }
    if (!Completion.untilAllDone(reports, patience, false)) {
      int[] silent =
          IntStream.range(1, world.size()).filter(r -> !reports.get(r - 1).isDone()).toArray();
      List<Integer> named = IntStream.of(silent).limit(NAMED).boxed().toList();
      throw lacking(silent.length == 1 ? "rank " + silent[0] : "ranks " + named);
    }
    String own = network();
    String invitation = Court.open(world.size(), texts.stream().allMatch(t -> own.equals(text(t))));
    for (int rank = 1; rank < world.size(); rank++) {
      Sends.send(world, bytes(invitation), rank, world.maxTag(), SendMode.STANDARD);
    }
    return invitation;
  }

  private String attend() throws IOException {
    byte[] invitation = new byte[TEXT_BYTES];
    RequestState reply = receive(invitation, 0);
    Sends.send(world, bytes(network()), 0, world.maxTag(), SendMode.STANDARD);
    // Rank 0 gives up first, and then rank 1, so that only one of them says why.
    int turns = Math.min(world.rank(), 2) + 1;
    if (!Completion.await(reply, patience == Waiter.FOREVER ? patience : turns * patience, false)) {
      throw lacking("rank 0");
    }
    return text(invitation);
  }

  private RequestState receive(byte[] room, int source) {
    Span data = Span.of(room);
    MessageRequest request = Receives.request(world, data, source, world.maxTag());
    Receives.start(request, world, data);
    request.collected = true;
    return request;
  }

  private static Span bytes(String text) {
    return Span.of(text.getBytes(StandardCharsets.UTF_8));
  }

  private static String text(byte[] padded) {
    return new String(padded, StandardCharsets.UTF_8).trim();
  }

  private static Error lacking(String who) {
    return fail(
        who
            + " did not answer. Verifying needs Gangway with GANGWAY_VERIFY=on on every rank: pass"
            + " -Dgangway.verify=on to all, or to none.");
  }

  private static Error fail(String why) {
    System.err.print(Mistake.HEADING + why + "\n");
    Ending.abort(1);
    return new AssertionError("an abort does not return");
  }
}
