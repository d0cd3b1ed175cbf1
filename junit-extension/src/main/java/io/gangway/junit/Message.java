package io.gangway.junit;

import java.util.List;

/** What the JVM that runs JUnit (the host) and a rank tell each other. */
record Message(Kind kind, List<String> words) {
  /** The kinds of message, each with its words. */
  enum Kind {
    /** To a rank: run a test. The shared folder, then {@link TestMethod#toWords}. */
    RUN,
    /** To a rank: finish MPI and exit. */
    FINISH,
    /** To a rank: send {@link #STACKS}. */
    DUMP,
    /** From a rank, before it initialises MPI: its process id. */
    HELLO,
    /** From a rank: MPI is initialised. Its rank and the size of its world. */
    READY,
    /** From a rank: it did what it was asked to. */
    PASSED,
    /** From a rank: an assumption failed. The reason. */
    SKIPPED,
    /** From a rank: something was thrown. The stack trace. */
    FAILED,
    /** From a rank: where its threads are. */
    STACKS,
    /** Not sent, but read when the other side has gone. */
    GONE
  }

  static Message of(Kind kind, String... words) {
    return new Message(kind, List.of(words));
  }

  String text() {
    return words.get(0);
  }
}
