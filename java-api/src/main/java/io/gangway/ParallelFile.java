package io.gangway;

import io.gangway.bridge.FileCalls;
import io.gangway.internal.communicators.GroupHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Hints;
import io.gangway.internal.files.FileHandle;
import io.gangway.internal.files.FilePointers.View;
import io.gangway.internal.types.TypeHandle;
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
    return file.path;
  }

  /** The modes that the file was opened with ({@code MPI_File_get_amode}). */
  public Set<FileMode> modes() {
    return file.modes;
  }

  /** The size in bytes ({@code MPI_File_get_size}). */
  public long size() {
    return file.size();
  }

  /** Cuts or extends the file to this many bytes ({@code MPI_File_set_size}). Collective. */
  public void setSize(long bytes) {
    file.resize("MPI_File_set_size", bytes, FileCalls::setSize);
  }

  /** Reserves space for the file's first bytes ({@code MPI_File_preallocate}). Collective. */
  public void preallocate(long bytes) {
    file.resize("MPI_File_preallocate", bytes, FileCalls::preallocate);
  }

  /** What this rank sees of the file: at first, all its bytes ({@code MPI_File_get_view}). */
  public FileView view() {
    View view = file.pointers.view();
    Datatype element = Datatype.of(view.elementType());
    Datatype pattern = Datatype.of(view.fileType());
    return new FileView(view.displacement(), element, pattern, view.representation());
  }

  /**
   * Changes what this rank sees, and resets the pointers ({@code MPI_File_set_view}). Collective.
   */
  public void setView(long displacement, Datatype elementType, Datatype fileType) {
    setView(new FileView(displacement, elementType, fileType), Map.of());
  }

  /** Like {@link #setView(long, Datatype, Datatype)}, with a representation and hints. */
  public void setView(FileView view, Map<String, String> hints) {
    TypeHandle element = view.elementType().type;
    TypeHandle pattern = view.fileType().type;
    file.pointers.setView(
        new View(view.displacement(), element, pattern, view.representation()), hints);
  }

  /** The byte of the file at which a view's element lies ({@code MPI_File_get_byte_offset}). */
  public long byteOffset(long offset) {
    return file.pointers.byteOffset(offset);
  }

  /** A type's extent in the view's representation ({@code MPI_File_get_type_extent}). */
  public long extentOf(Datatype type) {
    String operation = "MPI_File_get_type_extent";
    return file.ask(
        operation, (in, out) -> FileCalls.typeExtent(in, type.type.live(operation), out));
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
    return file.ask("MPI_File_get_atomicity", FileCalls::isAtomic) != 0;
  }

  /** Turns atomic access on or off ({@code MPI_File_set_atomicity}). Collective. */
  public void setAtomic(boolean atomic) {
    try (Call call = Call.open("MPI_File_set_atomicity")) {
      long handle = file.live(call);
      file.checkBlocking(call, () -> FileCalls.setAtomic(handle, atomic));
    }
  }

  /**
   * Waits for this rank's open requests on the file, and sends its writes to the storage device
   * ({@code MPI_File_sync}). Collective.
   */
  public void sync() {
    file.sync();
  }

  /** The ranks that opened the file ({@code MPI_File_get_group}). */
  public Group group() {
    try (Call call = Call.open("MPI_File_get_group")) {
      return new Group(GroupHandle.fetch(call, out -> FileCalls.group(file.live(call), out)));
    }
  }

  /** The hints that the library is using ({@code MPI_File_get_info}). */
  public Map<String, String> hints() {
    try (Call call = Call.open("MPI_File_get_info")) {
      return Hints.fetch(call, out -> FileCalls.hints(file.live(call), out));
    }
  }

  /** Gives new hints, which the library may ignore ({@code MPI_File_set_info}). Collective. */
  public void setHints(Map<String, String> hints) {
    try (Call call = Call.open("MPI_File_set_info")) {
      long info = Hints.neverNull(call, hints);
      long handle = file.live(call);
      file.checkBlocking(call, () -> FileCalls.setHints(handle, info));
    }
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
