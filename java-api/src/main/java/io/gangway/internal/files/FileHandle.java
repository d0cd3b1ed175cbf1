package io.gangway.internal.files;

import io.gangway.ErrorClass;
import io.gangway.FileMode;
import io.gangway.MpiException;
import io.gangway.bridge.FileCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.CollectiveHandle;
import io.gangway.internal.core.Hints;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Errors;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/** An open file, with the checks and errors that all its calls share. */
public final class FileHandle extends CollectiveHandle {
  public final FilePointers pointers = new FilePointers(this);
  public final FileTransfers transfers = new FileTransfers(this, pointers);
  final boolean sequential;

  private final Path path;
  private final Set<FileMode> modes;
  private final boolean readable;
  private final boolean writable;

  private FileHandle(Path path, Set<FileMode> modes) {
    this.path = path;
    this.modes = Set.copyOf(modes);
    sequential = modes.contains(FileMode.SEQUENTIAL);
    readable = modes.contains(FileMode.READ);
    writable = modes.contains(FileMode.WRITE);
  }

  public static FileHandle open(
      CommHandle comm, Path path, Set<FileMode> modes, Map<String, String> hints) {
    FileHandle file = new FileHandle(path, modes);
    try (Call call = Call.open("MPI_File_open");
        Hints info = Hints.of(call, hints)) {
      long ranks = comm.intraHandle(call);
      String conflict = FileModes.conflictIn(modes);
      if (conflict != null) {
        throw file.refuse(call.operation(), ErrorClass.ACCESS_MODE, conflict);
      }
      long name = file.name(call, comm.size());
      if (Files.isDirectory(path)) {
        throw file.refuse(call.operation(), ErrorClass.BAD_FILE, "it is a directory");
      }
      int bits = FileModes.encode(modes);
      Block result = call.out();
      comm.retain();
      int code =
          file.blocking(
              call, () -> FileCalls.open(ranks, name, bits, info.handle(), result.address()));
      comm.release();
      if (code != 0) {
        file.throwVisibleCause(call.operation());
      }
      file.check(code, call.operation());
      file.opened(result.asLong());
      file.check(FileCalls.returnErrors(file.handle), call.operation());
    }
    return file;
  }

  /** Wraps a file that native code opened. */
  public static FileHandle borrow(Call call, long handle) {
    Block modes = call.out();
    call.check(FileCalls.returnErrors(handle));
    call.check(FileCalls.modes(handle, modes.address()));
    FileHandle file = new FileHandle(Path.of(""), FileModes.decode(modes.asInt()));
    file.borrowed = true;
    file.handle = handle;
    file.pointers.adoptView(call);
    file.opened(handle);
    return file;
  }

  public static void delete(Path path, Map<String, String> hints) {
    FileHandle file = new FileHandle(path, Set.of());
    try (Call call = Call.open("MPI_File_delete");
        Hints info = Hints.of(call, hints)) {
      file.check(FileCalls.delete(file.name(call, 1), info.handle()), call.operation());
    }
  }

  /** MPICH 5 loses the cause of a failed open on all ranks but the one that met it. */
  private void throwVisibleCause(String operation) {
    Path folder = path.toAbsolutePath().getParent();
    if (folder != null && Files.notExists(folder)) {
      throw refuse(operation, ErrorClass.NO_SUCH_FILE, "its folder does not exist");
    }
    if (modes.contains(FileMode.EXCLUSIVE) && Files.exists(path)) {
      throw refuse(operation, ErrorClass.FILE_EXISTS, "it exists already");
    }
  }

  private long name(Call call, int ranks) {
    String name = path.toString();
    int longest =
        Quirk.LONG_FILE_NAMES_OVERRUN.applies()
            ? 255 - (".locktest." + (ranks - 1)).length()
            : 4095;
    if (name.isEmpty() || name.getBytes(StandardCharsets.UTF_8).length > longest) {
      throw refuse(
          call.operation(),
          ErrorClass.BAD_FILE,
          "this library takes names of 1 to " + longest + " bytes");
    }
    boolean misread =
        Quirk.COLON_NAMES_A_FILE_SYSTEM.applies()
            && name.contains(":")
            && !name.matches("[a-z][a-z0-9]*:/.*");
    return call.text(misread ? "ufs:" + name : name);
  }

  @Override
  public void dispose() {
    String operation = "MPI_File_close";
    if (!isDisposed(operation)) {
      try (Call call = transfers.settle(operation)) {
        long retired = retire(call);
        check(blocking(call, () -> borrowed ? 0 : FileCalls.close(retired)), operation);
      }
    }
  }

  public Path path() {
    return path;
  }

  public Set<FileMode> modes() {
    return modes;
  }

  public long size() {
    try (Call call = Call.open("MPI_File_get_size")) {
      Block bytes = call.out();
      check(FileCalls.size(live(call), bytes.address()), call.operation());
      return bytes.asLong();
    }
  }

  public long liveForResizing(Call call, long bytes) {
    requireWritable(call.operation());
    if (bytes < 0) {
      throw refuse(call.operation(), ErrorClass.ARGUMENT, "a file cannot have " + bytes + " bytes");
    }
    return liveForSeeking(call.operation());
  }

  /** The handle, unless the file is closed or sequential. */
  long liveForSeeking(String operation) {
    long file = live(operation);
    if (sequential) {
      throw refuse(
          operation,
          ErrorClass.UNSUPPORTED_OPERATION,
          "a SEQUENTIAL file allows only shared and ordered reads and writes");
    }
    return file;
  }

  void requireReadable(String operation) {
    if (!readable) {
      throw refuse(operation, ErrorClass.ACCESS, "it was opened without READ");
    }
  }

  public void requireWritable(String operation) {
    if (!writable) {
      throw refuse(operation, ErrorClass.READ_ONLY, "it was opened without WRITE");
    }
  }

  public void check(int code, String operation) {
    if (code != 0) {
      throw named(Errors.fromCode(code, operation));
    }
  }

  /** The same error with the file's name. */
  MpiException named(MpiException error) {
    return refuse(error.operation(), error.errorClass(), error.reason());
  }

  MpiException refuse(String operation, ErrorClass errorClass, String reason) {
    return Errors.refuse(operation, errorClass, this + ": " + reason);
  }

  @Override
  public void windUp() {
    if (transfers.isSplit()) {
      transfers.end();
    }
  }

  @Override
  public ErrorClass errorClass() {
    return ErrorClass.FILE;
  }

  @Override
  public String toString() {
    return borrowed ? "native code's file" : "file \"" + path + "\"";
  }
}
