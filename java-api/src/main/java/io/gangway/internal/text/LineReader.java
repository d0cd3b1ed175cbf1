package io.gangway.internal.text;

import io.gangway.ErrorClass;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.report.Errors;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Gives each rank its share of a file's lines. */
public final class LineReader {
  private final Agreement agreement;
  private @Nullable SeekableByteChannel file;
  private @Nullable BufferedReader text;

  private LineReader(Agreement agreement) {
    this.agreement = agreement;
  }

  /** Collective. */
  public static Stream<String> lines(CommHandle comm, Path path) {
    LineReader reader = new LineReader(new Agreement("TextFiles.lines", comm, path));
    try {
      reader.requireAlike(reader.agreement.on(reader::open));
    } catch (RuntimeException e) {
      reader.close();
      throw e;
    }
    Spliterator<String> lines =
        new Spliterators.AbstractSpliterator<>(Long.MAX_VALUE, Spliterator.ORDERED) {
          @Override
          public boolean tryAdvance(Consumer<? super String> action) {
            String line = reader.next();
            if (line != null) {
              action.accept(line);
            }
            return line != null;
          }
        };
    return StreamSupport.stream(lines, false).onClose(reader::close);
  }

  private long open() throws IOException {
    Path path = agreement.path();
    if (!Files.readAttributes(path, BasicFileAttributes.class).isRegularFile()) {
      throw Errors.refuse(
          agreement.operation(),
          ErrorClass.BAD_FILE,
          path + " is a folder, pipe or device, which cannot be split");
    }
    file = Files.newByteChannel(path);
    long size = file.size();
    Share share = new Share(file, size, agreement.comm().rank(), agreement.comm().size());
    text = new BufferedReader(new InputStreamReader(share, StandardCharsets.UTF_8.newDecoder()));
    return size;
  }

  private void requireAlike(long[] sizes) {
    for (int rank = 1; rank < sizes.length; rank++) {
      if (sizes[rank] != sizes[0]) {
        throw Errors.refuse(
            agreement.operation(),
            ErrorClass.NOT_SAME,
            "%s has %s bytes on rank 0 and %s on rank %s, but all ranks must see the same file"
                .formatted(agreement.path(), sizes[0], sizes[rank], rank));
      }
    }
  }

  private @Nullable String next() {
    try {
      String line = Objects.requireNonNull(text).readLine();
      if (line == null) {
        close();
      }
      return line;
    } catch (IOException e) {
      close();
      throw agreement.refusal(e);
    }
  }

  private void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw agreement.refusal(e);
    }
  }
}
