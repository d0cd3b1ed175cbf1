package io.gangway.internal.text;

import io.gangway.ErrorClass;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.report.Errors;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Gives each rank its share of a file's lines. */
public final class LineReader extends Spliterators.AbstractSpliterator<String> {
  private static final String OPERATION = "TextFiles.lines";

  private final Agreement agreement;
  private @Nullable BufferedReader text;

  private LineReader(Agreement agreement) {
    super(Long.MAX_VALUE, ORDERED);
    this.agreement = agreement;
  }

  /** Collective. */
  public static Stream<String> lines(CommHandle comm, Path path) {
    Agreement agreement = new Agreement(OPERATION, comm, path);
    LineReader reader = new LineReader(agreement);
    try {
      requireAlike(path, agreement.on(() -> reader.open(comm, path)));
    } catch (RuntimeException e) {
      agreement.close();
      throw e;
    }
    return StreamSupport.stream(reader, false).onClose(agreement::close);
  }

  private long open(CommHandle comm, Path path) throws IOException {
    if (!Files.readAttributes(path, BasicFileAttributes.class).isRegularFile()) {
      String reason = path + " is a folder, pipe or device, which cannot be split";
      throw Errors.refuse(OPERATION, ErrorClass.BAD_FILE, reason);
    }
    long size = agreement.open(path).size();
    Share share = new Share(agreement.file(), size, comm.rank(), comm.size());
    text = new BufferedReader(new InputStreamReader(share, StandardCharsets.UTF_8.newDecoder()));
    return size;
  }

  private static void requireAlike(Path path, long[] sizes) {
    for (int rank = 1; rank < sizes.length; rank++) {
      if (sizes[rank] != sizes[0]) {
        throw Errors.refuse(
            OPERATION,
            ErrorClass.NOT_SAME,
            "%s has %s bytes on rank 0 and %s on rank %s, but all ranks must see the same file"
                .formatted(path, sizes[0], sizes[rank], rank));
      }
    }
  }

  @Override
  public boolean tryAdvance(Consumer<? super String> action) {
    String line = null;
    try {
      line = Objects.requireNonNull(text).readLine();
    } catch (IOException e) {
      throw agreement.refusal(e);
    } finally {
      if (line == null) {
        agreement.close();
      }
    }
    if (line != null) {
      action.accept(line);
    }
    return line != null;
  }
}
