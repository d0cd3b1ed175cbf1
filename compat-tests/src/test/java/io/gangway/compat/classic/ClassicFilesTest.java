package io.gangway.compat.classic;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.junit.MpiTest;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.List;
import mpi.Datatype;
import mpi.File;
import mpi.FileView;
import mpi.MPI;

class ClassicFilesTest extends OnRanks {
  @MpiTest
  void viewsInterleaveTheRanks(Path folder) throws Exception {
    Path path = folder.resolve("numbers");
    File file = new File(comm, path.toString(), MPI.MODE_CREATE | MPI.MODE_RDWR);
    Datatype everyOther = Datatype.createResized(MPI.INT, 0, 8);
    file.setView(4L * rank, MPI.INT, everyOther, "native");
    FileView view = file.getView();
    assertThat(List.of(view.getDisp(), view.getFileType())).containsExactly(4L * rank, everyOther);
    assertThat(file.getTypeExtent(everyOther)).isEqualTo(2);
    int[] own = {rank, 2 + rank};
    file.writeAllBegin(own, 2, MPI.INT);
    assertThat(file.writeAllEnd(own).getCount(MPI.INT)).isEqualTo(2);
    file.seek(-1, MPI.SEEK_CUR);
    IntBuffer last = ints(0);
    file.iRead(last, 1, MPI.INT).waitFor();
    assertThat(last.get(0)).isEqualTo(2 + rank);
    file.close();
    everyOther.free();
    comm.barrier();

    file = new File(comm, path.toString(), MPI.MODE_RDONLY);
    int[] all = {7, 7, 7, 7, 7};
    assertThat(file.readAt(0, all, 5, MPI.INT).getCount(MPI.INT)).isEqualTo(4);
    assertThat(all).containsExactly(0, 1, 2, 3, 7);
    assertThat(file.getAMode()).isEqualTo(MPI.MODE_RDONLY);
    file.close();
  }

  @MpiTest
  void errorsOfFilesAreThrownByDefault(Path folder) {
    String missing = folder.resolve("missing").toString();
    assertFails(MPI.ERR_NO_SUCH_FILE, () -> new File(MPI.COMM_SELF, missing, MPI.MODE_RDONLY));
    assertFails(
        MPI.ERR_AMODE, () -> new File(MPI.COMM_SELF, missing, MPI.MODE_RDONLY | MPI.MODE_WRONLY));
  }
}
