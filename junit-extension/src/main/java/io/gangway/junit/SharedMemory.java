package io.gangway.junit;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Finds the files in /dev/shm that MPICH 5, Open MPI 5 and Intel MPI leave behind when a job is
 * killed.
 */
final class SharedMemory {
  private static final Pattern SEGMENT =
      Pattern.compile(
          "(?m)/dev/shm/(mpich_shm_|Intel_MPI_|sm_segment\\.|vader_segment\\.)[^\\s/]+$");

  private SharedMemory() {}

  /** Returns the segments that a process has mapped, which are none once it has ended. */
  static List<String> mappedBy(ProcessHandle process) {
    try {
      Path maps = Path.of("/proc", String.valueOf(process.pid()), "maps");
      String text = Files.readString(maps, StandardCharsets.ISO_8859_1);
      return SEGMENT.matcher(text).results().map(MatchResult::group).toList();
    } catch (IOException ended) {
      return List.of();
    }
  }
}
