package io.gangway.internal.text;

import io.gangway.FileMode;
import io.gangway.bridge.FileCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.files.FileAccess;
import io.gangway.internal.files.FileHandle;
import io.gangway.internal.types.Span;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Writes the ranks' lines to one file. A rank's place depends on the length of the lower ranks'
 * text, so each first spools its own to a nameless file. The library then does the writing, since
 * it knows how several hosts may share a file.
 */
public final class LineWriter {
  private static final int PIECE_BYTES = 1 << 20;

  private LineWriter() {}

  /** Collective. The source hands each line in turn to its argument. */
  public static void write(CommHandle comm, Path path, Consumer<Consumer<CharSequence>> source) {
    try (Agreement agreement = new Agreement("TextFiles.write", comm, path)) {
      long[] sizes = agreement.on(() -> spool(source, agreement));
      long offset = Arrays.stream(sizes, 0, comm.rank()).sum();
      FileHandle file =
          FileHandle.open(comm, path, Set.of(FileMode.WRITE, FileMode.CREATE), Map.of());
      try {
        file.resize("MPI_File_set_size", Arrays.stream(sizes).sum(), FileCalls::setSize);
        agreement.on(() -> copy(agreement.file().position(0), file, offset));
      } finally {
        file.dispose();
      }
    }
  }

  private static long spool(Consumer<Consumer<CharSequence>> source, Agreement agreement)
      throws IOException {
    SeekableByteChannel spool =
        agreement.open(
            Files.createTempFile("gangway-", ".txt"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    Writer text = new BufferedWriter(Channels.newWriter(spool, StandardCharsets.UTF_8));
    source.accept(
        line -> {
          try {
            text.append(Objects.requireNonNull(line, "a line is null")).append('\n');
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
    text.flush();
    return spool.size();
  }

  private static long copy(SeekableByteChannel text, FileHandle file, long offset)
      throws IOException {
    byte[] piece = new byte[(int) Math.min(PIECE_BYTES, text.size())];
    for (long done = 0; done < text.size(); ) {
      int count = text.read(ByteBuffer.wrap(piece));
      file.transfers.run(FileAccess.AT, true, offset + done, Span.of(piece).slice(0, count));
      done += count;
    }
    return 0;
  }
}
