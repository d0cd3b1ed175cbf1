package io.gangway;

import io.gangway.internal.files.FileAccess;
import io.gangway.internal.files.FileTransfers;

/**
 * Access to a {@link ParallelFile} at an offset, which counts the view's elements. It moves no
 * pointer.
 */
public sealed interface FileOffsetAccess permits ParallelFile {
  private FileTransfers transfers() {
    return ((ParallelFile) this).file.transfers;
  }

  /** Reads at an offset ({@code MPI_File_read_at}). */
  default Status readAt(long offset, Data data) {
    return transfers().run(FileAccess.AT, false, offset, data.span);
  }

  /** Starts {@link #readAt} ({@code MPI_File_iread_at}). */
  default Request readAtAsync(long offset, Data data) {
    return new Request(transfers().start(FileAccess.AT, false, offset, data.span));
  }

  /** Writes at an offset ({@code MPI_File_write_at}). */
  default Status writeAt(long offset, Data data) {
    return transfers().run(FileAccess.AT, true, offset, data.span);
  }

  /** Starts {@link #writeAt} ({@code MPI_File_iwrite_at}). */
  default Request writeAtAsync(long offset, Data data) {
    return new Request(transfers().start(FileAccess.AT, true, offset, data.span));
  }

  /** Reads at an offset, together with all ranks ({@code MPI_File_read_at_all}). */
  default Status readAtAll(long offset, Data data) {
    return transfers().run(FileAccess.AT_ALL, false, offset, data.span);
  }

  /** Starts {@link #readAtAll} ({@code MPI_File_iread_at_all}). */
  default Request readAtAllAsync(long offset, Data data) {
    return new Request(transfers().start(FileAccess.AT_ALL, false, offset, data.span));
  }

  /**
   * Begins {@link #readAtAll}, until {@link ParallelFile#endSplit} ({@code
   * MPI_File_read_at_all_begin}).
   */
  default void beginReadAtAll(long offset, Data data) {
    transfers().begin(FileAccess.AT_ALL, false, offset, data.span);
  }

  /** Writes at an offset, together with all ranks ({@code MPI_File_write_at_all}). */
  default Status writeAtAll(long offset, Data data) {
    return transfers().run(FileAccess.AT_ALL, true, offset, data.span);
  }

  /** Starts {@link #writeAtAll} ({@code MPI_File_iwrite_at_all}). */
  default Request writeAtAllAsync(long offset, Data data) {
    return new Request(transfers().start(FileAccess.AT_ALL, true, offset, data.span));
  }

  /**
   * Begins {@link #writeAtAll}, until {@link ParallelFile#endSplit} ({@code
   * MPI_File_write_at_all_begin}).
   */
  default void beginWriteAtAll(long offset, Data data) {
    transfers().begin(FileAccess.AT_ALL, true, offset, data.span);
  }
}
