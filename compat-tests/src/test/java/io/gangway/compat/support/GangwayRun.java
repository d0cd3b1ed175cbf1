package io.gangway.compat.support;

import io.gangway.junit.JobBuilder;
import io.gangway.junit.MpiLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What the tests of {@code gangway run} share. */
public final class GangwayRun {
  private static final Path ROOT = Path.of(System.getProperty("gangway.test.root"));

  /** The distribution's command. */
  public static final String GANGWAY = ROOT + "/cli/target/gangway/bin/gangway";

  private GangwayRun() {}

  /** Saves the README's Hello.java in a folder. */
  public static void saveHello(Path folder) throws IOException {
    String source =
        Stream.of(Files.readString(ROOT.resolve("README.md")).split("```(java)?"))
            .filter(block -> block.contains("public class Hello"))
            .findFirst()
            .orElseThrow();
    Files.writeString(folder.resolve("Hello.java"), source);
  }

  /** Takes away the variables with which tests help a launcher, and which a user has not set. */
  public static JobBuilder unaided(JobBuilder job, MpiLauncher launcher, Path cache) {
    launcher.environment().keySet().stream()
        .filter(name -> !name.equals("FI_TCP_IFACE"))
        .forEach(job::withoutEnvironment);
    return job.withoutEnvironment("GANGWAY_LIBMPI")
        .environment("JAVA_HOME", System.getProperty("java.home"))
        .environment("XDG_CACHE_HOME", cache.toString());
  }
}
