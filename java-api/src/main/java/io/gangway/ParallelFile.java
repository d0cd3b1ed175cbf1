package io.gangway;

import io.gangway.bridge.FileCalls;
import io.gangway.internal.communicators.GroupHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Hints;
import io.gangway.internal.files.FileHandle;
import io.gangway.internal.files.FilePointers;
import io.gangway.internal.memory.Block;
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
public final class ParallelFile implements FileOffsetAccess, FilePointerAccess, SharedFileAccess {
  final FileHandle file;

  ParallelFile(FileHandle file) {
    this.file = file;
  }

  /** Opens a file ({@code MPI_File_open}). Collective, with the same file and modes. */
  public static ParallelFile open(Communicator comm, Path path, FileMode... modes) {
    return open(comm, path, Set.copyOf(Arrays.asList(modes)), Map.of());
  }

  /** Like {@link #open(Communicator, Path, FileMode...)}, with hints. */
  public static ParallelFile open(
      Communicator comm, Path path, Set<FileMode> modes, Map<String, String> hints) {
    return new ParallelFile(FileHandle.open(comm.comm, path, modes, hints));
  }

  /** Deletes a file that nobody has open ({@code MPI_File_delete}). One rank calls it. */
  public static void delete(Path path) {
    delete(path, Map.of());
  }

  /** Like {@link #delete(Path)}, with hints. */
  public static void delete(Path path, Map<String, String> hints) {
    FileHandle.delete(path, hints);
  }

  /** Runs the body, then closes the file. If the body throws, every rank ends with status 1. */
  public void use(ScopeBody<ParallelFile> body) {
    file.runScope(this, body);
  }

  /**
   * Waits for this rank's open requests on the file, and closes it ({@code MPI_File_close}).
   * Collective. Does nothing the second time.
   */
  public void close() {
    file.dispose();
  }

  /** The path that the file was opened with. It is empty if native code opened it. */
  public Path path() {
    return file.path();
  }

  /** The modes that the file was opened with ({@code MPI_File_get_amode}). */
  public Set<FileMode> modes() {
    return file.modes();
  }

  /** The size in bytes ({@code MPI_File_get_size}). */
  public long size() {
    return file.size();
  }

  /** Cuts or extends the file to this many bytes ({@code MPI_File_set_size}). Collective. */
  public void setSize(long bytes) {
    try (Call call = file.transfers.settle("MPI_File_set_size")) {
      long handle = file.liveForResizing(call, bytes);
      file.check(file.blocking(call, () -> FileCalls.setSize(handle, bytes)), call.operation());
    }
  }

  /** Reserves space for the file's first bytes ({@code MPI_File_preallocate}). Collective. */
  public void preallocate(long bytes) {
    try (Call call = file.transfers.settle("MPI_File_preallocate")) {
      long handle = file.liveForResizing(call, bytes);
      file.check(file.blocking(call, () -> FileCalls.preallocate(handle, bytes)), call.operation());
    }
  }

  /** What this rank sees of the file: at first, all its bytes ({@code MPI_File_get_view}). */
  public FileView view() {
    try (Call call = Call.open("MPI_File_get_view")) {
      file.live(call);
      FilePointers.View view = file.pointers.view();
      return new FileView(
          view.displacement(),
          Datatype.of(view.elementType()),
          Datatype.of(view.fileType()),
          view.representation());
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
    try (Call call = file.transfers.settle("MPI_File_set_view")) {
      file.pointers.setView(
          call,
          new FilePointers.View(
              view.displacement(),
              view.elementType().type,
              view.fileType().type,
              view.representation()),
          hints);
    }
  }

  /** The byte of the file at which a view's element lies ({@code MPI_File_get_byte_offset}). */
  public long byteOffset(long offset) {
    return file.pointers.byteOffset(offset);
  }

  /** A type's extent in the view's representation ({@code MPI_File_get_type_extent}). */
  public long extentOf(Datatype type) {
    try (Call call = Call.open("MPI_File_get_type_extent")) {
      Block extent = call.out();
      file.check(
          FileCalls.typeExtent(file.live(call), type.type.live(call), extent.address()),
          call.operation());
      return extent.asLong();
    }
  }

  /**
   * Ends the split collective that a {@code begin} method began ({@code MPI_File_read_all_end} and
   * its five relatives). Collective. A file has one at a time, and no other collective meanwhile.
   */
  public Status endSplit() {
    return file.transfers.end();
  }

  /** Whether concurrent accesses take effect one at a time ({@code MPI_File_get_atomicity}). */
  public boolean isAtomic() {
    try (Call call = Call.open("MPI_File_get_atomicity")) {
      Block flag = call.out();
      file.check(FileCalls.isAtomic(file.live(call), flag.address()), call.operation());
      return flag.asInt() != 0;
    }
  }

  /** Turns atomic access on or off ({@code MPI_File_set_atomicity}). Collective. */
  public void setAtomic(boolean atomic) {
    try (Call call = Call.open("MPI_File_set_atomicity")) {
      long handle = file.live(call);
      file.check(file.blocking(call, () -> FileCalls.setAtomic(handle, atomic)), call.operation());
    }
  }

  /**
   * Waits for this rank's open requests on the file, and sends its writes to the storage device
   * ({@code MPI_File_sync}). Collective.
   */
  public void sync() {
    try (Call call = file.transfers.settle("MPI_File_sync")) {
      long handle = file.live(call);
      file.requireWritable(call.operation());
      file.check(file.blocking(call, () -> FileCalls.sync(handle)), call.operation());
    }
  }

  /** The ranks that opened the file ({@code MPI_File_get_group}). */
  public Group group() {
    try (Call call = Call.open("MPI_File_get_group")) {
      long handle = file.live(call);
      return new Group(GroupHandle.fetch(call, out -> FileCalls.group(handle, out)));
    }
  }

  /** The hints that the library is using ({@code MPI_File_get_info}). */
  public Map<String, String> hints() {
    try (Call call = Call.open("MPI_File_get_info")) {
      long handle = file.live(call);
      return Hints.fetch(call, out -> FileCalls.hints(handle, out));
    }
  }

  /** Gives new hints, which the library may ignore ({@code MPI_File_set_info}). Collective. */
  public void setHints(Map<String, String> hints) {
    try (Call call = Call.open("MPI_File_set_info");
        Hints info = Hints.neverNull(call, hints)) {
      long handle = file.live(call);
      file.check(
          file.blocking(call, () -> FileCalls.setHints(handle, info.handle())), call.operation());
    }
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
