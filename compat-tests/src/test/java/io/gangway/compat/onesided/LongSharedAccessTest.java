package io.gangway.compat.onesided;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.FileMode;
import io.gangway.Mpi;
import io.gangway.ParallelFile;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.nio.file.Path;

/**
 * Accesses that move the shared pointer by 2 GiB or more. They are reads near the end of a sparse
 * file, which touch hardly any memory or disk.
 */
class LongSharedAccessTest {
  private static final long GIB = 1L << 30;
  private static final long START = 5 * GIB;

  /** A file of longs that ends one element after {@link #START}, where its shared pointer is. */
  private static ParallelFile sparse(Communicator ranks, Path path) {
    ParallelFile file =
        ParallelFile.open(
            ranks, path, FileMode.READ, FileMode.WRITE, FileMode.CREATE, FileMode.DELETE_ON_CLOSE);
    file.setView(0, Datatype.LONG, Datatype.LONG);
    file.writeAt(START / Long.BYTES, Data.of(new long[] {42}));
    file.sync();
    file.seekShared(START / Long.BYTES);
    return file;
  }

  private static Data longs(long bytes) {
    return Data.allocate(Datatype.LONG, bytes / Long.BYTES);
  }

  @MpiTest
  void oneRanksAccessMovesThePointerAllTheWay(Mpi mpi, Communicator world, Path folder) {
    Data data = longs(5 * GIB / 2);
    ParallelFile file = sparse(world, folder.resolve("shared"));
    if (world.rank() == 1) {
      assertThat(file.readShared(data).count()).isEqualTo(1);
      assertThat(data.slice(0, 1).buffer().getLong(0)).isEqualTo(42);
    }
    world.barrier();
    assertThat(file.positionShared()).isEqualTo(START / Long.BYTES + data.count());
    file.close();

    ParallelFile own = sparse(mpi.self(), folder.resolve("own" + world.rank()));
    own.readOrdered(data);
    assertThat(own.positionShared()).isEqualTo(START / Long.BYTES + data.count());
    own.close();
  }

  @MpiTest
  void afterLongOrderedPartsThePointerIsRightOrRefused(
      Communicator world, Path folder, MpiLauncher library) {
    ParallelFile file = sparse(world, folder.resolve("ordered"));
    Data part = longs(5 * GIB / 4);
    file.readOrdered(world.rank() == 0 ? part : longs(0));
    assertThat(file.positionShared()).isEqualTo(START / Long.BYTES + part.count());
    world.barrier();

    file.readOrdered(part);
    if (library.family() == MpiLauncher.Family.OPEN_MPI) {
      assertRefused(ErrorClass.IO, "seekShared", file::positionShared);
      assertRefused(ErrorClass.IO, "seekShared", () -> file.writeShared(longs(8)));
    } else {
      assertThat(file.positionShared()).isEqualTo(START / Long.BYTES + 3 * part.count());
    }
    world.barrier();
    file.seekShared(3);
    assertThat(file.positionShared()).isEqualTo(3);
    file.close();
  }
}
