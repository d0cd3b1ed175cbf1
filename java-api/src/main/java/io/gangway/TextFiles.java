package io.gangway;

import io.gangway.internal.text.LineReader;
import io.gangway.internal.text.LineWriter;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * UTF-8 text files that all ranks of a communicator read or write together, in bounded memory.
 *
 * <pre>{@code
 * try (Stream<String> lines = TextFiles.lines(world, log)) {
 *   TextFiles.write(world, errors, lines.filter(line -> line.contains("ERROR")));
 * }
 * }</pre>
 */
public final class TextFiles {
  private TextFiles() {}

  /**
   * This rank's share of the file's lines, which are read as the stream is used. Each line goes to
   * exactly one rank, and a lower rank has earlier lines. Collective. If one rank cannot open the
   * file, all throw. Close the stream if you do not use it up.
   */
  public static Stream<String> lines(Communicator comm, Path path) {
    return LineReader.lines(comm.comm, path);
  }

  /**
   * Replaces the file's content with every rank's lines, in rank order, each followed by {@code
   * \n}. Collective. The file is not touched before all ranks have come to the end of their lines.
   * If one rank fails, all throw.
   */
  public static void write(Communicator comm, Path path, Iterable<? extends CharSequence> lines) {
    LineWriter.write(comm.comm, path, each -> lines.forEach(each));
  }

  /** Like {@link #write(Communicator, Path, Iterable)}, for a stream, which it uses up. */
  public static void write(Communicator comm, Path path, Stream<? extends CharSequence> lines) {
    LineWriter.write(comm.comm, path, each -> lines.forEachOrdered(each));
  }
}
