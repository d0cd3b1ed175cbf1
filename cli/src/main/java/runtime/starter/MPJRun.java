package runtime.starter;

import io.gangway.cli.Distribution;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Runs {@code bin/mpjrun.sh} with this JVM's Java. */
public final class MPJRun {
  private MPJRun() {}

  /** Takes that script's arguments, and exits with its status. */
  public static void main(String[] args) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(args));
    command.add(0, Distribution.lib().resolveSibling("bin/mpjrun.sh").toString());
    ProcessBuilder script = new ProcessBuilder(command).inheritIO();
    script.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Process job = script.start();
    Runtime.getRuntime().addShutdownHook(new Thread(job::destroy));
    System.exit(job.waitFor());
  }
}
