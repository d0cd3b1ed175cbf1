package io.gangway.cli.check;

import static io.gangway.cli.check.Trial.ints;
import static io.gangway.cli.check.Trial.pattern;

import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.FileMode;
import io.gangway.Op;
import io.gangway.ParallelFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** MPI-IO, on a file that is gone afterwards. */
final class FileChecks {
  private static final int COUNT = 256;

  private FileChecks() {}

  static void access(Trial t) throws IOException, Check.Skipped {
    String name = t.comm.broadcastString("gangway-check-" + UUID.randomUUID(), 0);
    Path path = t.folder.resolve(name);
    try {
      requireShared(t, path);
      ParallelFile file = ParallelFile.open(t.comm, path, FileMode.READ, FileMode.WRITE);
      writeAndRead(t, file);
      file.close();
      t.comm.barrier();
    } finally {
      if (t.rank == 0) {
        Files.deleteIfExists(path);
      }
    }
  }

  private static void requireShared(Trial t, Path path) throws IOException, Check.Skipped {
    if (t.rank == 0 && Files.isWritable(t.folder)) {
      Files.createFile(path);
    }
    t.comm.barrier();
    if (t.comm.allReduce(Files.isWritable(path) ? 1 : 0, Op.MIN) == 0) {
      throw new Check.Skipped(
          t.folder + " is not shared and writable on all ranks; name another with --folder");
    }
  }

  private static void writeAndRead(Trial t, ParallelFile file) {
    file.setView(0, Datatype.INT, Datatype.INT);
    file.writeAtAll((long) t.rank * COUNT, Data.of(pattern(t.rank, COUNT)));
    // MPI's recipe for seeing what another rank wrote.
    file.sync();
    t.comm.barrier();
    file.sync();
    t.expect("MPI_File_get_size", file.size(), (long) t.size * COUNT * Integer.BYTES);
    Data room = Data.allocate(Datatype.INT, COUNT);
    file.readAtAsync((long) t.next * COUNT, room).await();
    t.expectInts("MPI_File_iread_at", room, pattern(t.next, COUNT));
    file.readOrdered(room);
    t.expectInts("MPI_File_read_ordered", room, pattern(t.rank, COUNT));

    try (Datatype everyOther = Datatype.INT.vector(COUNT / 2, 1, 2)) {
      file.setView((long) t.previous * COUNT * Integer.BYTES, Datatype.INT, everyOther);
      int[] half = new int[COUNT / 2];
      file.readAll(Data.of(half));
      int[] whole = pattern(t.previous, COUNT);
      t.expectInts("MPI_File_read_all through a view", half, ints(half.length, i -> whole[2 * i]));
    }
  }
}
