package io.gangway.internal.judge;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class CourtTest {
  private static Socket join(String invitation, int rank) throws IOException {
    String[] words = invitation.split(" ", -1);
    Socket socket = new Socket(words[2], Integer.parseInt(words[1]));
    socket.setSoTimeout(10_000);
    DataOutputStream greeting = new DataOutputStream(socket.getOutputStream());
    greeting.writeUTF(words[0]);
    greeting.writeInt(rank);
    assertThat(reply(socket)).isEqualTo(Court.ADMITTED);
    return socket;
  }

  private static long reply(Socket socket) throws IOException {
    return new DataInputStream(socket.getInputStream()).readLong();
  }

  /** Rank 0 takes the judge with it, and a rank that had heard nothing would report again. */
  @Test
  void everyRankKnowsOfTheReportBeforeRankZeroEnds() throws IOException {
    String invitation = Court.open(2, true);
    try (Socket first = join(invitation, 0);
        Socket second = join(invitation, 1)) {
      EventWriter events = new EventWriter(first.getOutputStream());
      events.write(new Event.Found(Mistake.of(Mistake.Kind.TYPES)));
      events.flush();

      assertThat(new long[] {reply(first), reply(first)})
          .containsExactly(Court.CONVICTED, Court.END);
      assertThat(second.getInputStream().available()).isGreaterThanOrEqualTo(Long.BYTES);
      assertThat(reply(second)).isEqualTo(Court.CONVICTED);
    }
  }
}
