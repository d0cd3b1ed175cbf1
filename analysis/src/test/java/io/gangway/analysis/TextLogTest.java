package io.gangway.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TextLogTest {
  /** Rank 2 stalls in the first of two messages. Rank 7's clock is 31 s ahead. */
  static final String LOG =
      """
      PROC7: 41.000100; SEND_REQ_ACTIVATE, count=60000, peer=2
      PROC7: 41.000120; SEND_REQ_XFER_BEGIN, count=60000, peer=2
      PROC7: 41.000200; SEND_REQ_XFER_END, count=60000, peer=2
      PROC7: 41.000210; SEND_REQ_COMPLETE, count=60000, peer=2
      PROC2: 10.000020; RECV_REQ_ACTIVATE, count=90000, peer=7
      PROC2: 10.000150; RECV_MSG_ARRIVED, count=0, peer=7
      PROC2: 10.000160; RECV_MSG_MATCH_POSTED_REQ, count=90000, peer=7
      PROC2: 10.000170; RECV_REQ_XFER_CONTINUE, count=20000, peer=7
      PROC7: 41.002000; SEND_REQ_ACTIVATE, count=60000, peer=2
      PROC2: 10.350160; RECV_REQ_COMPLETE, count=90000, peer=7
      PROC2: 10.350170; RECV_MSG_INSERT_IN_UNEX_Q, count=0, peer=7
      PROC2: 10.350200; RECV_REQ_ACTIVATE, count=90000, peer=7
      PROC2: 10.350210; RECV_REQ_MATCH_UNEX, count=90000, peer=7
      PROC7: 41.350250; SEND_REQ_XFER_CONTINUE, count=20000, peer=2
      PROC7: 41.350300; SEND_REQ_COMPLETE, count=60000, peer=2
      PROC2: 10.350320; RECV_REQ_COMPLETE, count=90000, peer=7
      PROC7: 41.350340; slow send, 900 page faults
      """;

  @TempDir Path folder;

  private Report read(String log) throws IOException {
    return Report.of(Files.writeString(folder.resolve("log.txt"), log));
  }

  @Test
  void blamesTheStalledReceiverAndNotTheSlowSend() throws IOException {
    Report report = read(LOG);
    report.only("stalled-transfer 2 unknown", 0.35, 7);
    assertThat(report.text())
        .contains(
            "the sender was not the cause",
            "arrived unexpected",
            "Rank 7 logged \"slow send, 900 page faults\", but that rank was only waiting");
    assertThat(report.list("messages").get(0).get("transferSeconds").getAsDouble()).isEqualTo(0.35);
    assertThat(report.total("measured")).isEqualTo(2);
  }

  static Stream<String> pastedForms() {
    return Stream.of(
        LOG.replace("\n", "\r\n"),
        "\uFEFF" + LOG,
        LOG.replaceAll("(?m)^", "> > "),
        LOG.replace("\n", "\n\nwhat happens here?\n"),
        LOG.replace(", peer", ",\n>> peer"),
        LOG + "On Monday you wrote:\n" + LOG.replaceAll("(?m)^", "| "),
        LOG.toLowerCase(Locale.ROOT),
        LOG.replace(" ", "\u00a0"),
        LOG.replace("=", " = ").replace('.', ','),
        LOG.replace("\n", " "),
        LOG.lines().sorted(Comparator.reverseOrder()).collect(Collectors.joining("\n")),
        LOG.replaceAll("(RECV_REQ_\\w+, count=\\d+), peer=7", "$1, peer=-1")
                .replace("INSERT_IN_UNEX_Q", "ARRIVED")
            + "PROC2: 10.350215; RECV_MSG_REMOVE_FROM_UNEX_Q, count=0, peer=7");
  }

  @ParameterizedTest(name = "form {index}")
  @MethodSource("pastedForms")
  void readsItHoweverItWasPasted(String log) throws IOException {
    Report report = read(log);
    report.only("stalled-transfer 2 unknown", 0.35, 7);
    assertThat(report.total("messages")).isEqualTo(2);
  }

  @Test
  void blamesASenderThatPausesAfterThePromptMatch() throws IOException {
    read("""
        PROC1: 5.0000; RECV_REQ_ACTIVATE, count=500000, peer=0
        PROC0: 9.0001; SEND_REQ_ACTIVATE, count=500000, peer=1
        PROC1: 5.0002; RECV_MSG_MATCH_POSTED_REQ, count=500000, peer=0
        PROC0: 9.5001; SEND_REQ_XFER_CONTINUE, count=400000, peer=1
        PROC0: 9.5004; SEND_REQ_COMPLETE, count=500000, peer=1
        PROC1: 5.5006; RECV_REQ_COMPLETE, count=500000, peer=0
        """)
        .only("stalled-transfer 0 unknown", 0.5, 1);
  }

  @Test
  void keepsASecondSendersMessagesApart() throws IOException {
    Report report =
        read(
            LOG
                + """
        PROC2: 9.990000; RECV_REQ_ACTIVATE, count=90000, peer=4
        PROC4: 77.000000; SEND_REQ_ACTIVATE, count=50000, peer=2
        PROC4: 77.000090; SEND_REQ_COMPLETE, count=50000, peer=2
        PROC2: 9.990100; RECV_MSG_MATCH_POSTED_REQ, count=90000, peer=4
        PROC2: 9.990300; RECV_REQ_COMPLETE, count=90000, peer=4
        """);
    report.only("stalled-transfer 2 unknown", 0.35, 7);
    assertThat(report.list("messages"))
        .map(message -> message.get("bytes").getAsInt())
        .containsExactly(50_000, 60_000, 60_000);
  }

  @Test
  void raisesNoAlarmWithoutTheStall() throws IOException {
    read(LOG.replace(".350", ".003")).assertNoAlarm();
  }

  @Test
  void countsGarbledLines() throws IOException {
    assertThat(read(LOG + "PROC2: 11.0; RECV_REQ_ACTIVATE, cou").text())
        .contains("Skipped 1 garbled event line");
  }

  @Test
  void refusesWhatIsNoLog() throws IOException {
    Path other = Files.writeString(folder.resolve("other.txt"), LOG, StandardCharsets.UTF_16);
    assertThatThrownBy(() -> Report.of(other))
        .hasMessageContaining("holds no PERUSE events")
        .hasMessageContaining("UTF-16");
    try (FileChannel file = FileChannel.open(other, StandardOpenOption.WRITE)) {
      file.write(ByteBuffer.allocate(1), 128 << 20);
    }
    assertThatThrownBy(() -> Report.of(other)).hasMessageContaining("larger than 128 MiB");
  }
}
