package io.gangway.internal.verify;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Leaves Gangway's inner code to the JVM's quick compiler. The optimising one would copy all the
 * checks into each of the program's calls, which takes a rank's core for longer than they run.
 */
final class QuickCompilation {
  private static final String DIRECTIVES =
      """
      [{match: "io/gangway/internal/*.*", c2: {Exclude: true}},
       {match: "*.*", c2: {inline: "-io/gangway/internal/*.*"}}]
      """;

  private QuickCompilation() {}

  static void request() {
    try {
      Path file = Files.createTempFile("gangway-", ".json");
      try {
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "compilerDirectivesAdd",
                new Object[] {new String[] {Files.writeString(file, DIRECTIVES).toString()}},
                new String[] {String[].class.getName()});
      } finally {
        Files.delete(file);
      }
    } catch (IOException | JMException expected) {
      // Verifying is then only slower.
    }
  }
}
