package io.gangway;

import io.gangway.internal.files.FileAccess;
import io.gangway.internal.files.FileTransfers;

/**
 * Access to a {@link ParallelFile} at this rank's own pointer, which moves past what is accessed.
 */
public sealed interface FilePointerAccess permits ParallelFile {
  private FileTransfers transfers() {
    return ((ParallelFile) this).file.transfers;
  }

  /** Reads at this rank's pointer ({@code MPI_File_read}). */
  default Status read(Data data) {
    return transfers().run(FileAccess.OWN, false, 0, data.span);
  }

  /** Starts {@link #read} ({@code MPI_File_iread}). */
  default Request readAsync(Data data) {
    return new Request(transfers().start(FileAccess.OWN, false, 0, data.span));
  }

  /** Writes at this rank's pointer ({@code MPI_File_write}). */
  default Status write(Data data) {
    return transfers().run(FileAccess.OWN, true, 0, data.span);
  }

  /** Starts {@link #write} ({@code MPI_File_iwrite}). */
  default Request writeAsync(Data data) {
    return new Request(transfers().start(FileAccess.OWN, true, 0, data.span));
  }

  /** Reads at this rank's pointer, together with all ranks ({@code MPI_File_read_all}). */
  default Status readAll(Data data) {
    return transfers().run(FileAccess.OWN_ALL, false, 0, data.span);
  }

  /** Starts {@link #readAll} ({@code MPI_File_iread_all}). */
  default Request readAllAsync(Data data) {
    return new Request(transfers().start(FileAccess.OWN_ALL, false, 0, data.span));
  }

  /**
   * Begins {@link #readAll}, until {@link ParallelFile#endSplit} ({@code MPI_File_read_all_begin}).
   */
  default void beginReadAll(Data data) {
    transfers().begin(FileAccess.OWN_ALL, false, 0, data.span);
  }

  /** Writes at this rank's pointer, together with all ranks ({@code MPI_File_write_all}). */
  default Status writeAll(Data data) {
    return transfers().run(FileAccess.OWN_ALL, true, 0, data.span);
  }

  /** Starts {@link #writeAll} ({@code MPI_File_iwrite_all}). */
  default Request writeAllAsync(Data data) {
    return new Request(transfers().start(FileAccess.OWN_ALL, true, 0, data.span));
  }

  /**
   * Begins {@link #writeAll}, until {@link ParallelFile#endSplit} ({@code
   * MPI_File_write_all_begin}).
   */
  default void beginWriteAll(Data data) {
    transfers().begin(FileAccess.OWN_ALL, true, 0, data.span);
  }

  /** Moves this rank's pointer to an element of the view ({@code MPI_File_seek}). */
  default void seek(long offset) {
    seek(offset, SeekOrigin.START);
  }

  /** Like {@link #seek(long)}, from any origin. */
  default void seek(long offset, SeekOrigin origin) {
    ((ParallelFile) this).file.pointers.seek(false, offset, origin);
  }

  /** This rank's pointer, in the view's elements ({@code MPI_File_get_position}). */
  default long position() {
    return ((ParallelFile) this).file.pointers.position(false);
  }
}
