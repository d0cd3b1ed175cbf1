package io.gangway.internal.files;

import io.gangway.ErrorClass;
import io.gangway.FileMode;
import io.gangway.MpiException;
import io.gangway.bridge.FileCalls;
import io.gangway.bridge.GroupCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.CollectiveHandle;
import io.gangway.internal.core.Hints;
import io.gangway.internal.core.Observation;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Errors;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;

/** An open file, with the checks and errors that all its calls share. */
public final class FileHandle extends CollectiveHandle {
  public final FilePointers pointers = new FilePointers(this);
  public final FileTransfers transfers = new FileTransfers(this);
  public final Path path;
  public final Set<FileMode> modes;

  final SharedSteps steps;

  private FileHandle(Path path, Set<FileMode> modes, int ranks) {
    super(ErrorClass.FILE);
    this.steps = new SharedSteps(this, ranks);
    this.path = path;
    this.modes = Set.copyOf(modes);
  }

  public static FileHandle open(
      CommHandle comm, Path path, Set<FileMode> modes, Map<String, String> hints) {
    FileHandle file = new FileHandle(path, modes, comm.size());
    try (Call call = Call.open("MPI_File_open")) {
      long info = Hints.of(call, hints);
      long ranks = comm.intraHandle(call);
      call.use(comm);
      String conflict = FileModes.conflictIn(modes);
      if (conflict != null) {
        throw file.refuse(call.operation(), ErrorClass.ACCESS_MODE, conflict);
      }
      long name = file.name(call, comm.size());
      if (Files.isDirectory(path)) {
        throw file.refuse(call.operation(), ErrorClass.BAD_FILE, "it is a directory");
      }
      Observation.meet(call.operation(), comm);
      int bits = FileModes.encode(modes);
      Block result = call.out();
      int code =
          file.blocking(call, () -> FileCalls.open(ranks, name, bits, info, result.address()));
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
    call.check(FileCalls.returnErrors(handle));
    int modes = call.ask(out -> FileCalls.modes(handle, out)).asInt();
    long group = call.ask(out -> FileCalls.group(handle, out)).asLong();
    call.atClose(() -> call.check(GroupCalls.free(group)));
    int ranks = call.ask(out -> GroupCalls.size(group, out)).asInt();
    FileHandle file = new FileHandle(Path.of(""), FileModes.decode(modes), ranks);
    file.borrowed = true;
    file.handle = handle;
    file.pointers.adoptView(call);
    file.opened(handle);
    return file;
  }

  public static void delete(Path path, Map<String, String> hints) {
    FileHandle file = new FileHandle(path, Set.of(), 1);
    try (Call call = Call.open("MPI_File_delete")) {
      long info = Hints.of(call, hints);
      file.check(FileCalls.delete(file.name(call, 1), info), call.operation());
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
      String reason = "this library takes names of 1 to " + longest + " bytes";
      throw refuse(call.operation(), ErrorClass.BAD_FILE, reason);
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
        checkBlocking(call, () -> borrowed ? 0 : FileCalls.close(retired));
      }
    }
  }

  public long size() {
    return ask("MPI_File_get_size", FileCalls::size);
  }

  /** A shim function of a file and one further argument. */
  public interface Shim {
    int call(long file, long argument);
  }

  /** The number or flag that a shim function writes to an address. */
  public long ask(String operation, Shim function) {
    try (Call call = Call.open(operation)) {
      Block answer = call.out();
      check(function.call(live(call), answer.address()), operation);
      return answer.asLong();
    }
  }

  public void resize(String operation, long bytes, Shim function) {
    try (Call call = transfers.settle(operation)) {
      requireMode(operation, true);
      if (bytes < 0) {
        throw refuse(operation, ErrorClass.ARGUMENT, "a file cannot have " + bytes + " bytes");
      }
      requireSeekable(operation);
      checkBlocking(call, () -> function.call(handle, bytes));
    }
  }

  public void sync() {
    try (Call call = transfers.settle("MPI_File_sync")) {
      requireMode(call.operation(), true);
      checkBlocking(call, () -> FileCalls.sync(handle));
    }
  }

  /** Like {@link Call#checkBlocking}, and an error names the file. */
  public void checkBlocking(Call call, IntSupplier function) {
    check(blocking(call, function), call.operation());
  }

  /** Throws if the file is closed or sequential. */
  void requireSeekable(String operation) {
    live(operation);
    if (modes.contains(FileMode.SEQUENTIAL)) {
      String reason = "a SEQUENTIAL file allows only shared and ordered reads and writes";
      throw refuse(operation, ErrorClass.UNSUPPORTED_OPERATION, reason);
    }
  }

  void requireMode(String operation, boolean writes) {
    FileMode mode = writes ? FileMode.WRITE : FileMode.READ;
    if (!modes.contains(mode)) {
      ErrorClass kind = writes ? ErrorClass.READ_ONLY : ErrorClass.ACCESS;
      throw refuse(operation, kind, "it was opened without " + mode);
    }
  }

  void check(int code, String operation) {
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
  public String toString() {
    return borrowed ? "native code's file" : "file \"" + path + "\"";
  }
}
