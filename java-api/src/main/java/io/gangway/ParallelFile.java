package io.gangway;

import io.gangway.bridge.FileCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.CollectiveHandle;
import io.gangway.internal.core.Hints;
import io.gangway.internal.files.FilePointers;
import io.gangway.internal.files.FileTransfers;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.VendorFaults;
import io.gangway.internal.report.Errors;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;

/**
 * A file that the ranks of a communicator have opened together ({@code MPI_File}). Reads and writes
 * are in {@link FileOffsetAccess}, {@link FilePointerAccess} and {@link SharedFileAccess}. A read's
 * {@link Status} tells how much the file had, and the rest of the data is left as it was.
 *
 * <pre>{@code
 * ParallelFile.open(world, path, FileMode.WRITE, FileMode.CREATE)
 *     .use(file -> file.writeAtAll(world.rank() * part.byteSize(), part));
 * }</pre>
 *
 * <p>Closing waits for the other ranks, so a file is not {@code AutoCloseable}: call {@link #use}
 * or {@link #close}.
 */
public final class ParallelFile extends CollectiveHandle
    implements FileOffsetAccess, FilePointerAccess, SharedFileAccess {
  public final FilePointers pointers = new FilePointers(this);
  public final FileTransfers transfers = new FileTransfers(this, pointers);
  public final boolean sequential;

  private final Path path;
  private final Set<FileMode> modes;
  private final boolean readable;
  private final boolean writable;

  private ParallelFile(Path path, Set<FileMode> modes) {
    this.path = path;
    this.modes = Set.copyOf(modes);
    sequential = modes.contains(FileMode.SEQUENTIAL);
    readable = modes.contains(FileMode.READ);
    writable = modes.contains(FileMode.WRITE);
  }

  /** Opens a file ({@code MPI_File_open}). Collective, with the same file and modes. */
  public static ParallelFile open(Communicator comm, Path path, FileMode... modes) {
    return open(comm, path, Set.copyOf(Arrays.asList(modes)), Map.of());
  }

  /** Like {@link #open(Communicator, Path, FileMode...)}, with hints. */
  public static ParallelFile open(
      Communicator comm, Path path, Set<FileMode> modes, Map<String, String> hints) {
    ParallelFile file = new ParallelFile(path, modes);
    try (Call call = Call.open("MPI_File_open");
        Hints info = Hints.of(call, hints)) {
      long ranks = intraHandle(call, comm);
      String conflict = FileMode.conflictIn(modes);
      if (conflict != null) {
        throw file.refuse(call.operation(), ErrorClass.ACCESS_MODE, conflict);
      }
      long name = file.name(call, comm.size());
      if (Files.isDirectory(path)) {
        throw file.refuse(call.operation(), ErrorClass.BAD_FILE, "it is a directory");
      }
      int bits = FileMode.encode(modes);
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
  public static ParallelFile borrow(Call call, long handle) {
    Block modes = call.out();
    call.check(FileCalls.returnErrors(handle));
    call.check(FileCalls.modes(handle, modes.address()));
    ParallelFile file = new ParallelFile(Path.of(""), FileMode.decode(modes.asInt()));
    file.borrowed = true;
    file.handle = handle;
    file.pointers.adoptView(call);
    file.opened(handle);
    return file;
  }

  /** Deletes a file that nobody has open ({@code MPI_File_delete}). One rank calls it. */
  public static void delete(Path path) {
    delete(path, Map.of());
  }

  /** Like {@link #delete(Path)}, with hints. */
  public static void delete(Path path, Map<String, String> hints) {
    ParallelFile file = new ParallelFile(path, Set.of());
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
    int longest = VendorFaults.longestFileName(ranks);
    if (name.isEmpty() || name.getBytes(StandardCharsets.UTF_8).length > longest) {
      throw refuse(
          call.operation(),
          ErrorClass.BAD_FILE,
          "this library takes names of 1 to " + longest + " bytes");
    }
    return call.text(VendorFaults.fileName(name));
  }

  /** Runs the body, then closes the file. If the body throws, every rank ends with status 1. */
  public void use(ScopeBody<ParallelFile> body) {
    runScope(this, body);
  }

  /**
   * Waits for this rank's open requests on the file, and closes it ({@code MPI_File_close}).
   * Collective. Does nothing the second time.
   */
  public void close() {
    String operation = "MPI_File_close";
    if (!isDisposed(operation)) {
      try (Call call = transfers.settle(operation)) {
        long retired = retire(call);
        check(blocking(call, () -> borrowed ? 0 : FileCalls.close(retired)), operation);
      }
    }
  }

  /** The path that the file was opened with. It is empty if native code opened it. */
  public Path path() {
    return path;
  }

  /** The modes that the file was opened with ({@code MPI_File_get_amode}). */
  public Set<FileMode> modes() {
    return modes;
  }

  /** The size in bytes ({@code MPI_File_get_size}). */
  public long size() {
    try (Call call = Call.open("MPI_File_get_size")) {
      Block bytes = call.out();
      check(FileCalls.size(live(call), bytes.address()), call.operation());
      return bytes.asLong();
    }
  }

  /** Cuts or extends the file to this many bytes ({@code MPI_File_set_size}). Collective. */
  public void setSize(long bytes) {
    try (Call call = transfers.settle("MPI_File_set_size")) {
      long file = liveForResizing(call, bytes);
      check(blocking(call, () -> FileCalls.setSize(file, bytes)), call.operation());
    }
  }

  /** Reserves space for the file's first bytes ({@code MPI_File_preallocate}). Collective. */
  public void preallocate(long bytes) {
    try (Call call = transfers.settle("MPI_File_preallocate")) {
      long file = liveForResizing(call, bytes);
      check(blocking(call, () -> FileCalls.preallocate(file, bytes)), call.operation());
    }
  }

  /** What this rank sees of the file: at first, all its bytes ({@code MPI_File_get_view}). */
  public FileView view() {
    try (Call call = Call.open("MPI_File_get_view")) {
      live(call);
      return pointers.view();
    }
  }

  /**
   * Changes what this rank sees, and resets the pointers ({@code MPI_File_set_view}). Collective.
   */
  public void setView(long displacement, Datatype elementType, Datatype fileType) {
    setView(new FileView(displacement, elementType, fileType), Map.of());
  }

  /** Like {@link #setView(long, Datatype, Datatype)}, with a representation and hints. */
  public void setView(FileView view, Map<String, String> hints) {
    try (Call call = transfers.settle("MPI_File_set_view")) {
      pointers.setView(call, view, hints);
    }
  }

  /** The byte of the file at which a view's element lies ({@code MPI_File_get_byte_offset}). */
  public long byteOffset(long offset) {
    return pointers.byteOffset(offset);
  }

  /** A type's extent in the view's representation ({@code MPI_File_get_type_extent}). */
  public long extentOf(Datatype type) {
    try (Call call = Call.open("MPI_File_get_type_extent")) {
      Block extent = call.out();
      check(FileCalls.typeExtent(live(call), type.live(call), extent.address()), call.operation());
      return extent.asLong();
    }
  }

  /**
   * Ends the split collective that a {@code begin} method began ({@code MPI_File_read_all_end} and
   * its five relatives). Collective. A file has one at a time, and no other collective meanwhile.
   */
  public Status endSplit() {
    return transfers.end();
  }

  /** Whether concurrent accesses take effect one at a time ({@code MPI_File_get_atomicity}). */
  public boolean isAtomic() {
    try (Call call = Call.open("MPI_File_get_atomicity")) {
      Block flag = call.out();
      check(FileCalls.isAtomic(live(call), flag.address()), call.operation());
      return flag.asInt() != 0;
    }
  }

  /** Turns atomic access on or off ({@code MPI_File_set_atomicity}). Collective. */
  public void setAtomic(boolean atomic) {
    try (Call call = Call.open("MPI_File_set_atomicity")) {
      long file = live(call);
      check(blocking(call, () -> FileCalls.setAtomic(file, atomic)), call.operation());
    }
  }

  /**
   * Waits for this rank's open requests on the file, and sends its writes to the storage device
   * ({@code MPI_File_sync}). Collective.
   */
  public void sync() {
    try (Call call = transfers.settle("MPI_File_sync")) {
      long file = live(call);
      requireWritable(call.operation());
      check(blocking(call, () -> FileCalls.sync(file)), call.operation());
    }
  }

  /** The ranks that opened the file ({@code MPI_File_get_group}). */
  public Group group() {
    try (Call call = Call.open("MPI_File_get_group")) {
      long file = live(call);
      return Group.fetch(call, out -> FileCalls.group(file, out));
    }
  }

  /** The hints that the library is using ({@code MPI_File_get_info}). */
  public Map<String, String> hints() {
    try (Call call = Call.open("MPI_File_get_info")) {
      long file = live(call);
      return Hints.fetch(call, out -> FileCalls.hints(file, out));
    }
  }

  /** Gives new hints, which the library may ignore ({@code MPI_File_set_info}). Collective. */
  public void setHints(Map<String, String> hints) {
    try (Call call = Call.open("MPI_File_set_info");
        Hints info = Hints.neverNull(call, hints)) {
      long file = live(call);
      check(blocking(call, () -> FileCalls.setHints(file, info.handle())), call.operation());
    }
  }

  private long liveForResizing(Call call, long bytes) {
    requireWritable(call.operation());
    if (bytes < 0) {
      throw refuse(call.operation(), ErrorClass.ARGUMENT, "a file cannot have " + bytes + " bytes");
    }
    return liveForSeeking(call.operation());
  }

  /** The handle, unless the file is closed or sequential. */
  public long liveForSeeking(String operation) {
    long file = live(operation);
    if (sequential) {
      throw refuse(
          operation,
          ErrorClass.UNSUPPORTED_OPERATION,
          "a SEQUENTIAL file allows only shared and ordered reads and writes");
    }
    return file;
  }

  public void requireReadable(String operation) {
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
  public MpiException named(MpiException error) {
    return refuse(error.operation(), error.errorClass(), error.reason());
  }

  public MpiException refuse(String operation, ErrorClass errorClass, String reason) {
    return Errors.refuse(operation, errorClass, this + ": " + reason);
  }

  @Override
  public void dispose() {
    close();
  }

  @Override
  public void windUp() {
    if (transfers.isSplit()) {
      endSplit();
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
