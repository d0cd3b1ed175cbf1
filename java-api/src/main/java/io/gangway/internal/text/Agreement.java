package io.gangway.internal.text;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.internal.collectives.CommCollectives;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.objects.SizedCollective;
import io.gangway.internal.objects.ValueFormat;
import io.gangway.internal.report.Errors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Steps that each rank takes alone, and that fail on all if they fail on one. It owns the file that
 * they open on this rank.
 */
final class Agreement implements AutoCloseable {
  /** Returns a number that is not negative. */
  interface Step {
    long run() throws IOException;
  }

  private final String operation;
  private final CommHandle comm;
  private final Path path;
  private @Nullable SeekableByteChannel file;

  Agreement(String operation, CommHandle comm, Path path) {
    comm.requireOneGroup(operation);
    this.operation = operation;
    this.comm = comm;
    this.path = path;
  }

  SeekableByteChannel open(Path own, OpenOption... options) throws IOException {
    file = Files.newByteChannel(own, options);
    return file;
  }

  /** The file that an earlier step has opened. */
  SeekableByteChannel file() {
    return Objects.requireNonNull(file);
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw refusal(e);
    }
  }

  /** Returns each rank's number. */
  long[] on(Step step) {
    long own;
    MpiException failure = null;
    try {
      own = step.run();
    } catch (IOException | RuntimeException | Error e) {
      failure = refusal(e);
      own = -1L - failure.errorClass().ordinal();
    }
    long[] all = new long[comm.size()];
    CommCollectives.allGatherNumbers(comm, new long[] {own}, all, null);
    for (int rank = 0; rank < all.length; rank++) {
      if (all[rank] < 0) {
        String reason =
            new SizedCollective<>(comm, ValueFormat.ofText(operation))
                .broadcast(failure == null ? "" : failure.reason(), rank);
        if (failure != null && failure.getCause() instanceof Error error) {
          throw error;
        }
        ErrorClass kind = ErrorClass.values()[(int) (-1 - all[rank])];
        throw failure != null
            ? failure
            : Errors.refuse(operation, kind, "on rank " + rank + ", " + reason);
      }
    }
    return all;
  }

  /** Words a failure for the user. */
  MpiException refusal(Throwable cause) {
    if (cause instanceof MpiException known) {
      return known;
    } else if (cause instanceof UncheckedIOException wrapper) {
      return refusal(Objects.requireNonNull(wrapper.getCause()));
    } else if (cause instanceof NoSuchFileException) {
      return refusal(ErrorClass.NO_SUCH_FILE, "there is no file " + cause.getMessage(), cause);
    } else if (cause instanceof AccessDeniedException) {
      return refusal(ErrorClass.ACCESS, "there is no permission for " + cause.getMessage(), cause);
    } else if (cause instanceof CharacterCodingException) {
      return refusal(ErrorClass.CONVERSION, "the text of " + path + " is not valid UTF-8", cause);
    }
    ErrorClass kind = cause instanceof IOException ? ErrorClass.IO : ErrorClass.OTHER;
    return refusal(kind, "the lines of " + path + " failed with " + cause, cause);
  }

  private MpiException refusal(ErrorClass kind, String reason, Throwable cause) {
    return Errors.refuse(operation, kind, reason, cause);
  }
}
