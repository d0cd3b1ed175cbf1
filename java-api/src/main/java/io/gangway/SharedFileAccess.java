package io.gangway;

import io.gangway.internal.files.FileAccess;
import io.gangway.internal.files.FileTransfers;

/**
 * Access to a {@link ParallelFile} at the pointer that its ranks share. All must have the same
 * view.
 */
public sealed interface SharedFileAccess permits ParallelFile {
  private FileTransfers transfers() {
    return ((ParallelFile) this).file.transfers;
  }

  /** Reads at the shared pointer, in no particular order ({@code MPI_File_read_shared}). */
  default Status readShared(Data data) {
    return transfers().run(FileAccess.SHARED, false, 0, data.span);
  }

  /** Starts {@link #readShared} ({@code MPI_File_iread_shared}). */
  default Request readSharedAsync(Data data) {
    return new Request(transfers().start(FileAccess.SHARED, false, 0, data.span));
  }

  /** Writes at the shared pointer, in no particular order ({@code MPI_File_write_shared}). */
  default Status writeShared(Data data) {
    return transfers().run(FileAccess.SHARED, true, 0, data.span);
  }

  /** Starts {@link #writeShared} ({@code MPI_File_iwrite_shared}). */
  default Request writeSharedAsync(Data data) {
    return new Request(transfers().start(FileAccess.SHARED, true, 0, data.span));
  }

  /**
   * Reads at the shared pointer, together with all ranks and in their order ({@code
   * MPI_File_read_ordered}).
   */
  default Status readOrdered(Data data) {
    return transfers().run(FileAccess.ORDERED, false, 0, data.span);
  }

  /**
   * Begins {@link #readOrdered}, until {@link ParallelFile#endSplit} ({@code
   * MPI_File_read_ordered_begin}).
   */
  default void beginReadOrdered(Data data) {
    transfers().begin(FileAccess.ORDERED, false, 0, data.span);
  }

  /**
   * Writes at the shared pointer, together with all ranks and in their order ({@code
   * MPI_File_write_ordered}).
   */
  default Status writeOrdered(Data data) {
    return transfers().run(FileAccess.ORDERED, true, 0, data.span);
  }

  /**
   * Begins {@link #writeOrdered}, until {@link ParallelFile#endSplit} ({@code
   * MPI_File_write_ordered_begin}).
   */
  default void beginWriteOrdered(Data data) {
    transfers().begin(FileAccess.ORDERED, true, 0, data.span);
  }

  /**
   * Moves the shared pointer to an element of the view, together with all ranks ({@code
   * MPI_File_seek_shared}).
   */
  default void seekShared(long offset) {
    seekShared(offset, SeekOrigin.START);
  }

  /** Like {@link #seekShared(long)}, from any origin. */
  default void seekShared(long offset, SeekOrigin origin) {
    ((ParallelFile) this).file.pointers.seek(true, offset, origin);
  }

  /** The shared pointer, in the view's elements ({@code MPI_File_get_position_shared}). */
  default long positionShared() {
    return ((ParallelFile) this).file.pointers.position(true);
  }
}
