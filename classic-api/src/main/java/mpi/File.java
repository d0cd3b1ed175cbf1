package mpi;

import io.gangway.ParallelFile;
import java.nio.Buffer;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A file that the ranks of a communicator open together: {@code MPI_File}. Its errors are thrown
 * unless it is given a fatal handler.
 */
public final class File {
  private final Guard guard = new Guard(Errhandler.RETURN);
  private final ParallelFile file;
  private final int mode;
  private FileView view = new FileView(0, MPI.BYTE, MPI.BYTE, "native");

  /** Opens a file with a sum of {@code MPI.MODE_} constants: {@code MPI_File_open}. */
  public File(Comm comm, String filename, int amode) throws MPIException {
    this(comm, filename, amode, MPI.INFO_NULL);
  }

  /** Opens a file with a sum of {@code MPI.MODE_} constants, and hints: {@code MPI_File_open}. */
  public File(Comm comm, String filename, int amode, Info info) throws MPIException {
    file =
        guard.get(
            () ->
                ParallelFile.open(
                    comm.live(), Path.of(filename), Codes.fileModes(amode), Info.hints(info)));
    mode = amode;
  }

  /** Closes the file on all ranks: {@code MPI_File_close}. */
  public void close() throws MPIException {
    run(ParallelFile::close);
  }

  /** Removes a file: {@code MPI_File_delete}. */
  public static void delete(String filename) throws MPIException {
    delete(filename, MPI.INFO_NULL);
  }

  /** Removes a file, with hints: {@code MPI_File_delete}. */
  public static void delete(String filename, Info info) throws MPIException {
    new Guard(Errhandler.RETURN)
        .run(() -> ParallelFile.delete(Path.of(filename), Info.hints(info)));
  }

  /** Cuts or extends the file to a size in bytes: {@code MPI_File_set_size}. */
  public void setSize(long size) throws MPIException {
    run(f -> f.setSize(size));
  }

  /** Reserves storage for the first {@code size} bytes: {@code MPI_File_preallocate}. */
  public void preallocate(long size) throws MPIException {
    run(f -> f.preallocate(size));
  }

  /** Returns the size in bytes: {@code MPI_File_get_size}. */
  public long getSize() throws MPIException {
    return query(ParallelFile::size);
  }

  /** Returns the ranks that opened the file: {@code MPI_File_get_group}. */
  public Group getGroup() throws MPIException {
    return Group.of(query(ParallelFile::group));
  }

  /** Returns the mode that the file was opened with: {@code MPI_File_get_amode}. */
  public int getAMode() throws MPIException {
    return query(unused -> mode);
  }

  /** Gives the library hints: {@code MPI_File_set_info}. */
  public void setInfo(Info info) throws MPIException {
    run(f -> f.setHints(Info.hints(info)));
  }

  /** Returns the hints in use: {@code MPI_File_get_info}. */
  public Info getInfo() throws MPIException {
    return Info.of(query(ParallelFile::hints));
  }

  /** Chooses the part of the file that this rank sees: {@code MPI_File_set_view}. */
  public void setView(long disp, Datatype etype, Datatype filetype, String datarep)
      throws MPIException {
    setView(disp, etype, filetype, datarep, MPI.INFO_NULL);
  }

  /** Chooses the part of the file that this rank sees, with hints: {@code MPI_File_set_view}. */
  public void setView(long disp, Datatype etype, Datatype filetype, String datarep, Info info)
      throws MPIException {
    long start = disp == MPI.DISPLACEMENT_CURRENT ? io.gangway.FileView.CURRENT : disp;
    run(
        f ->
            f.setView(
                new io.gangway.FileView(start, etype.live(), filetype.live(), datarep),
                Info.hints(info)));
    view = new FileView(disp, etype, filetype, datarep);
  }

  /** Returns the view that was set last: {@code MPI_File_get_view}. */
  public FileView getView() {
    return view;
  }

  /** Reads at an offset: {@code MPI_File_read_at}. */
  public Status readAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return new Status(
        query(f -> Memory.incoming(buf, count, type, data -> f.readAt(offset, data))));
  }

  /** Starts {@link #readAt}: {@code MPI_File_iread_at}. */
  public Request iReadAt(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return new Request(
        guard, query(f -> f.readAtAsync(offset, Memory.of(Memory.direct(buf), count, type))));
  }

  /** Writes at an offset: {@code MPI_File_write_at}. */
  public Status writeAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return new Status(query(f -> f.writeAt(offset, Memory.outgoing(buf, count, type))));
  }

  /** Starts {@link #writeAt}: {@code MPI_File_iwrite_at}. */
  public Request iWriteAt(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return new Request(
        guard, query(f -> f.writeAtAsync(offset, Memory.of(Memory.direct(buf), count, type))));
  }

  /** Reads at an offset, together with all ranks: {@code MPI_File_read_at_all}. */
  public Status readAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return new Status(
        query(f -> Memory.incoming(buf, count, type, data -> f.readAtAll(offset, data))));
  }

  /** Starts {@link #readAtAll}: {@code MPI_File_iread_at_all}. */
  public Request iReadAtAll(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return new Request(
        guard, query(f -> f.readAtAllAsync(offset, Memory.of(Memory.direct(buf), count, type))));
  }

  /** Begins {@link #readAtAll}: {@code MPI_File_read_at_all_begin}. */
  public void readAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    run(f -> f.beginReadAtAll(offset, Memory.of(buf, count, type)));
  }

  /** Finishes {@link #readAtAllBegin}: {@code MPI_File_read_at_all_end}. */
  public Status readAtAllEnd(@Nullable Object buf) throws MPIException {
    return new Status(query(ParallelFile::endSplit));
  }

  /** Writes at an offset, together with all ranks: {@code MPI_File_write_at_all}. */
  public Status writeAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return new Status(query(f -> f.writeAtAll(offset, Memory.outgoing(buf, count, type))));
  }

  /** Starts {@link #writeAtAll}: {@code MPI_File_iwrite_at_all}. */
  public Request iWriteAtAll(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return new Request(
        guard, query(f -> f.writeAtAllAsync(offset, Memory.of(Memory.direct(buf), count, type))));
  }

  /** Begins {@link #writeAtAll}: {@code MPI_File_write_at_all_begin}. */
  public void writeAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    run(f -> f.beginWriteAtAll(offset, Memory.outgoing(buf, count, type)));
  }

  /** Finishes {@link #writeAtAllBegin}: {@code MPI_File_write_at_all_end}. */
  public Status writeAtAllEnd(@Nullable Object buf) throws MPIException {
    return new Status(query(ParallelFile::endSplit));
  }

  /** Reads at this rank's pointer: {@code MPI_File_read}. */
  public Status read(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Status(query(f -> Memory.incoming(buf, count, type, data -> f.read(data))));
  }

  /** Starts {@link #read}: {@code MPI_File_iread}. */
  public Request iRead(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return new Request(guard, query(f -> f.readAsync(Memory.of(Memory.direct(buf), count, type))));
  }

  /** Writes at this rank's pointer: {@code MPI_File_write}. */
  public Status write(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Status(query(f -> f.write(Memory.outgoing(buf, count, type))));
  }

  /** Starts {@link #write}: {@code MPI_File_iwrite}. */
  public Request iWrite(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return new Request(guard, query(f -> f.writeAsync(Memory.of(Memory.direct(buf), count, type))));
  }

  /** Reads at this rank's pointer, together with all ranks: {@code MPI_File_read_all}. */
  public Status readAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Status(query(f -> Memory.incoming(buf, count, type, data -> f.readAll(data))));
  }

  /** Starts {@link #readAll}: {@code MPI_File_iread_all}. */
  public Request iReadAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return new Request(
        guard, query(f -> f.readAllAsync(Memory.of(Memory.direct(buf), count, type))));
  }

  /** Begins {@link #readAll}: {@code MPI_File_read_all_begin}. */
  public void readAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    run(f -> f.beginReadAll(Memory.of(buf, count, type)));
  }

  /** Finishes {@link #readAllBegin}: {@code MPI_File_read_all_end}. */
  public Status readAllEnd(@Nullable Object buf) throws MPIException {
    return new Status(query(ParallelFile::endSplit));
  }

  /** Writes at this rank's pointer, together with all ranks: {@code MPI_File_write_all}. */
  public Status writeAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Status(query(f -> f.writeAll(Memory.outgoing(buf, count, type))));
  }

  /** Starts {@link #writeAll}: {@code MPI_File_iwrite_all}. */
  public Request iWriteAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return new Request(
        guard, query(f -> f.writeAllAsync(Memory.of(Memory.direct(buf), count, type))));
  }

  /** Begins {@link #writeAll}: {@code MPI_File_write_all_begin}. */
  public void writeAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    run(f -> f.beginWriteAll(Memory.outgoing(buf, count, type)));
  }

  /** Finishes {@link #writeAllBegin}: {@code MPI_File_write_all_end}. */
  public Status writeAllEnd(@Nullable Object buf) throws MPIException {
    return new Status(query(ParallelFile::endSplit));
  }

  /** Reads at the shared pointer: {@code MPI_File_read_shared}. */
  public Status readShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Status(query(f -> Memory.incoming(buf, count, type, data -> f.readShared(data))));
  }

  /** Starts {@link #readShared}: {@code MPI_File_iread_shared}. */
  public Request iReadShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return new Request(
        guard, query(f -> f.readSharedAsync(Memory.of(Memory.direct(buf), count, type))));
  }

  /** Writes at the shared pointer: {@code MPI_File_write_shared}. */
  public Status writeShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Status(query(f -> f.writeShared(Memory.outgoing(buf, count, type))));
  }

  /** Starts {@link #writeShared}: {@code MPI_File_iwrite_shared}. */
  public Request iWriteShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return new Request(
        guard, query(f -> f.writeSharedAsync(Memory.of(Memory.direct(buf), count, type))));
  }

  /** Reads at the shared pointer, all ranks in order: {@code MPI_File_read_ordered}. */
  public Status readOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Status(query(f -> Memory.incoming(buf, count, type, data -> f.readOrdered(data))));
  }

  /** Begins {@link #readOrdered}: {@code MPI_File_read_ordered_begin}. */
  public void readOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    run(f -> f.beginReadOrdered(Memory.of(buf, count, type)));
  }

  /** Finishes {@link #readOrderedBegin}: {@code MPI_File_read_ordered_end}. */
  public Status readOrderedEnd(@Nullable Object buf) throws MPIException {
    return new Status(query(ParallelFile::endSplit));
  }

  /** Writes at the shared pointer, all ranks in order: {@code MPI_File_write_ordered}. */
  public Status writeOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return new Status(query(f -> f.writeOrdered(Memory.outgoing(buf, count, type))));
  }

  /** Begins {@link #writeOrdered}: {@code MPI_File_write_ordered_begin}. */
  public void writeOrderedBegin(@Nullable Object buf, int count, Datatype type)
      throws MPIException {
    run(f -> f.beginWriteOrdered(Memory.outgoing(buf, count, type)));
  }

  /** Finishes {@link #writeOrderedBegin}: {@code MPI_File_write_ordered_end}. */
  public Status writeOrderedEnd(@Nullable Object buf) throws MPIException {
    return new Status(query(ParallelFile::endSplit));
  }

  /** Moves this rank's pointer: {@code MPI_File_seek}. */
  public void seek(long offset, int whence) throws MPIException {
    run(f -> f.seek(offset, Codes.seekOrigin(whence)));
  }

  /** Returns this rank's pointer, in the view's elements: {@code MPI_File_get_position}. */
  public long getPosition() throws MPIException {
    return query(ParallelFile::position);
  }

  /** Returns the byte at which an offset of the view lies: {@code MPI_File_get_byte_offset}. */
  public long getByteOffset(long offset) throws MPIException {
    return query(f -> f.byteOffset(offset));
  }

  /** Moves the shared pointer; all ranks call it: {@code MPI_File_seek_shared}. */
  public void seekShared(long offset, int whence) throws MPIException {
    run(f -> f.seekShared(offset, Codes.seekOrigin(whence)));
  }

  /** Returns the shared pointer, in the view's elements: {@code MPI_File_get_position_shared}. */
  public long getPositionShared() throws MPIException {
    return query(ParallelFile::positionShared);
  }

  /**
   * Returns a type's extent in the file, in the type's elements: {@code MPI_File_get_type_extent}.
   */
  public int getTypeExtent(Datatype type) throws MPIException {
    return type.inElements(query(f -> f.extentOf(type.live())));
  }

  /** Chooses whether overlapping accesses exclude each other: {@code MPI_File_set_atomicity}. */
  public void setAtomicity(boolean atomicity) throws MPIException {
    run(f -> f.setAtomic(atomicity));
  }

  /** Tells whether overlapping accesses exclude each other: {@code MPI_File_get_atomicity}. */
  public boolean getAtomicity() throws MPIException {
    return query(ParallelFile::isAtomic);
  }

  /** Sends what was written to the storage device: {@code MPI_File_sync}. */
  public void sync() throws MPIException {
    run(ParallelFile::sync);
  }

  /** Chooses whether errors end the job or are thrown: {@code MPI_File_set_errhandler}. */
  public void setErrhandler(Errhandler errhandler) throws MPIException {
    run(unused -> guard.setHandler(errhandler));
  }

  /** Returns the error handler: {@code MPI_File_get_errhandler}. */
  public Errhandler getErrhandler() throws MPIException {
    return query(unused -> guard.handler());
  }

  /**
   * Ends the job with this code if errors are fatal, and otherwise does nothing: {@code
   * MPI_File_call_errhandler}.
   */
  public void callErrhandler(int errorCode) throws MPIException {
    run(unused -> guard.callHandler(errorCode));
  }

  private void run(Consumer<ParallelFile> call) throws MPIException {
    guard.run(() -> call.accept(file));
  }

  private <R> R query(Function<ParallelFile, R> call) throws MPIException {
    return guard.get(() -> call.apply(file));
  }
}
