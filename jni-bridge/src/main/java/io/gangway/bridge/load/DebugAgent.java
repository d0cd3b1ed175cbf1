package io.gangway.bridge.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The JDWP agent, through which debuggers reach a JVM. It can be loaded only at the start. */
public final class DebugAgent {
  private static volatile @Nullable Boolean loaded;

  private DebugAgent() {}

  /** Tells whether this JVM has it. The memory map shows that, whichever option asked for it. */
  public static boolean isLoaded() {
    Boolean known = loaded;
    if (known == null) {
      try (InputStream maps = new FileInputStream("/proc/self/maps")) {
        known = new String(maps.readAllBytes(), ISO_8859_1).contains("/libjdwp.so");
        loaded = known;
      } catch (IOException | OutOfMemoryError e) {
        // A process that is short of files or memory has all the more need of its time limits.
        return false;
      }
    }
    return known;
  }
}
