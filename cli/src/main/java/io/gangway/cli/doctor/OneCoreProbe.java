package io.gangway.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gangway.Mpi;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Asks a JVM that sees one core whether it pins arrays. Such a JVM picks another collector, and
 * only a real one shows how that combines with the user's JAVA_TOOL_OPTIONS.
 */
public final class OneCoreProbe {
  private static final String ANSWER = "pins arrays: ";

  private OneCoreProbe() {}

  /** Prints this JVM's answer. */
  public static void main(String[] args) {
    System.out.println(ANSWER + Mpi.pinsArrays());
  }

  static boolean pinsArrays() throws IOException, InterruptedException {
    Process probe =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:ActiveProcessorCount=1",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                OneCoreProbe.class.getName())
            .redirectErrorStream(true)
            .start();
    String output = new String(probe.getInputStream().readAllBytes(), UTF_8);
    if (probe.waitFor() != 0) {
      throw new IOException("A JVM limited to one core did not run: " + output.strip());
    }
    return output.contains(ANSWER + true);
  }
}
