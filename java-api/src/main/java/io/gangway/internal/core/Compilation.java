package io.gangway.internal.core;

import io.gangway.bridge.SystemCalls;
import java.util.List;

/**
 * Keeps the JVM's optimising compiler from copying an observer's reports into each of the program's
 * calls. That compiler shares a rank's core, and would take it for longer than the reports do. A
 * JVM that takes no directives is only slower.
 */
public final class Compilation {
  /** Where a traced call is cut into pieces, as patterns for methods of the inner packages. */
  static final List<String> SEAMS =
      List.of(
          "messages/Sends.start",
          "messages/Sends.check",
          "messages/Receives.start",
          "messages/Receives.post",
          "core/Completion.all",
          "core/Completion.pending",
          "core/Waiter.await",
          "core/Waiter.takeTurn",
          "core/Waiter.drive",
          "core/Backoff.*",
          "core/OpenRequests.poll",
          "core/OpenRequests.test",
          "core/RequestTable.tidy",
          "core/RequestTable.test",
          "core/RequestState.finish",
          "types/Staging.stage",
          "types/Staging.copy",
          "memory/Memory.copy",
          "memory/ArrayMemory.copyInView",
          "tracing/Tracer.started",
          "tracing/Tracer.finished",
          "tracing/Tracer.awaiting",
          "tracing/Tracer.stepped");

  private Compilation() {}

  /** Has each piece compiled once. That saves about as much compiling as the reports add. */
  public static void inPieces() {
    String prefix = "'-io/gangway/internal/";
    String seams = prefix + String.join("'," + prefix, SEAMS) + "'";
    direct("[{match: '*.*', c2: {inline: [" + seams + "]}}]");
  }

  /** Leaves all of Gangway's inner code to the quick compiler. */
  public static void quickly() {
    direct(
        "[{match: 'io/gangway/internal/*.*', c2: {Exclude: true}},"
            + " {match: '*.*', c2: {inline: '-io/gangway/internal/*.*'}}]");
  }

  private static void direct(String json) {
    try (Call call = Call.openAnytime("Compiler.directives_add")) {
      SystemCalls.directCompilers(call.text(json.replace('\'', '"')), json.length());
    }
  }
}
