package io.gangway.compat.onesided;

import static io.gangway.compat.onesided.Checks.filled;
import static io.gangway.compat.onesided.Checks.intsIn;
import static io.gangway.compat.onesided.Checks.range;
import static io.gangway.compat.onesided.Checks.writeInts;
import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.FileMode;
import io.gangway.FileView;
import io.gangway.Group;
import io.gangway.Mpi;
import io.gangway.MpiException;
import io.gangway.ParallelFile;
import io.gangway.SeekOrigin;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

class FileManagementTest {
  private final Data one = Data.of(new int[] {9});

  private static ParallelFile create(Communicator world, Path path) {
    return ParallelFile.open(world, path, FileMode.READ, FileMode.WRITE, FileMode.CREATE);
  }

  @MpiTest(ranks = {1, 2, 3})
  void resizesAndDescribesItself(Communicator world, Path folder) throws IOException {
    Path path = writeInts(world, folder.resolve("two words.dat"), range(0, 8));
    ParallelFile file = create(world, path);
    assertThat(file.size()).isEqualTo(32);
    world.barrier();
    file.setSize(12);
    assertThat(file.size()).isEqualTo(12);
    world.barrier();
    file.preallocate(4096);
    assertThat(file.size()).isEqualTo(4096);
    assertThat(intsIn(path)).startsWith(0, 1, 2, 0);

    assertThat(file.isAtomic()).isFalse();
    file.setAtomic(true);
    assertThat(file.isAtomic()).isTrue();
    assertThat(file.modes()).isEqualTo(Set.of(FileMode.READ, FileMode.WRITE, FileMode.CREATE));
    assertThat(file.view()).isEqualTo(new FileView(0, Datatype.BYTE, Datatype.BYTE));
    assertThat(file.extentOf(Datatype.DOUBLE)).isEqualTo(8);
    try (Group own = file.group();
        Group all = world.group()) {
      assertThat(own.ranksIn(all)).isEqualTo(range(0, world.size()));
    }
    file.close();
  }

  @MpiTest
  void hintsReachTheLibrary(Communicator world, Path folder) {
    String key = "cb_buffer_size";
    Set<FileMode> modes = Set.of(FileMode.WRITE, FileMode.CREATE);
    ParallelFile file = ParallelFile.open(world, folder.resolve("h"), modes, Map.of(key, "65536"));
    assertThat(file.hints()).containsEntry(key, "65536");
    file.setHints(Map.of(key, "131072"));
    // Open MPI stops reporting a hint once it has changed.
    assertThat(file.hints().get(key)).isIn("131072", null);
    file.close();
  }

  @MpiTest
  void modesTakeEffect(Communicator world, Path folder) throws IOException {
    Path path = writeInts(world, folder.resolve("log"), range(7, 2));
    ParallelFile.open(world, path, FileMode.WRITE, FileMode.APPEND, FileMode.UNIQUE_OPEN)
        .use(
            file -> {
              assertThat(file.position()).isEqualTo(8);
              world.barrier();
              file.writeOrdered(Data.of(new int[] {9 + world.rank()}));
            });
    world.barrier();
    assertThat(intsIn(path)).isEqualTo(range(7, 4));

    ParallelFile.open(world, path, FileMode.READ, FileMode.DELETE_ON_CLOSE).close();
    world.barrier();
    assertThat(path).doesNotExist();

    Path own = Files.createFile(folder.resolve("of " + world.rank()));
    ParallelFile.delete(own);
    assertThat(own).doesNotExist();
  }

  @MpiTest
  void aSequentialFileTakesOnlyTheSharedPointer(Communicator world, Path folder)
      throws IOException {
    Path path = folder.resolve("tape");
    ParallelFile file =
        ParallelFile.open(world, path, FileMode.WRITE, FileMode.CREATE, FileMode.SEQUENTIAL);
    file.writeOrdered(Data.of(new int[] {world.rank()}));
    assertRefused(ErrorClass.UNSUPPORTED_OPERATION, "SEQUENTIAL", () -> file.writeAt(0, one));
    assertRefused(ErrorClass.UNSUPPORTED_OPERATION, "SEQUENTIAL", () -> file.seekShared(0));
    assertRefused(
        ErrorClass.ARGUMENT, "CURRENT", () -> file.setView(0, Datatype.INT, Datatype.INT));
    file.setView(FileView.CURRENT, Datatype.INT, Datatype.INT);
    assertThat(file.view().displacement()).isEqualTo(8);
    file.writeOrdered(Data.of(new int[] {2 + world.rank()}));
    file.close();
    world.barrier();
    assertThat(intsIn(path)).isEqualTo(range(0, 4));
  }

  @MpiTest
  void external32IsBigEndian(Communicator world, Path folder) throws IOException {
    ParallelFile file = create(world, folder.resolve("portable"));
    file.setView(new FileView(0, Datatype.INT, Datatype.INT, "external32"), Map.of());
    file.writeAt(2L * world.rank(), Data.of(range(2 * world.rank(), 2)));
    file.sync();
    world.barrier();
    int[] back = filled(5, -1);
    assertThat(file.readAt(0, Data.of(back)).count()).isEqualTo(4);
    file.close();

    assertThat(back).containsExactly(0, 1, 2, 3, -1);
    assertThat(intsIn(ByteBuffer.wrap(Files.readAllBytes(file.path())).asIntBuffer()))
        .isEqualTo(range(0, 4));
  }

  @MpiTest
  void errorsNameTheFileAndTheCause(Communicator world, Path folder) throws IOException {
    Path missing = folder.resolve("missing");
    Path present = writeInts(world, folder.resolve("present"), range(0, 2));
    String name = missing.toString();
    assertRefused(
        ErrorClass.NO_SUCH_FILE, name, () -> ParallelFile.open(world, missing, FileMode.READ));
    assertRefused(ErrorClass.NO_SUCH_FILE, name, () -> create(world, missing.resolve("below")));
    assertRefused(ErrorClass.NO_SUCH_FILE, name, () -> ParallelFile.delete(missing));
    assertRefused(
        ErrorClass.FILE_EXISTS,
        present.toString(),
        () ->
            ParallelFile.open(world, present, FileMode.WRITE, FileMode.CREATE, FileMode.EXCLUSIVE));
    assertRefused(ErrorClass.ACCESS_MODE, "READ, WRITE", () -> ParallelFile.open(world, present));
    assertRefused(
        ErrorClass.ACCESS_MODE,
        "need WRITE",
        () -> ParallelFile.open(world, present, FileMode.READ, FileMode.CREATE));
    assertRefused(ErrorClass.BAD_FILE, "names of 1 to", () -> create(world, Path.of("")));
    assertRefused(
        ErrorClass.BAD_FILE, "directory", () -> ParallelFile.open(world, folder, FileMode.READ));

    ParallelFile reader = ParallelFile.open(world, present, FileMode.READ);
    assertRefused(ErrorClass.READ_ONLY, present + "\": it was opened", () -> reader.write(one));
    assertRefused(ErrorClass.READ_ONLY, "without WRITE", () -> reader.setSize(0));
    assertRefused(ErrorClass.ARGUMENT, "offset -1", () -> reader.readAt(-1, one));
    assertRefused(ErrorClass.ARGUMENT, "offset -4", () -> reader.seek(-12, SeekOrigin.END));
    assertRefused(ErrorClass.ARGUMENT, "no offset", () -> reader.readAt(Long.MAX_VALUE, one));
    assertRefused(
        ErrorClass.BUFFER,
        "read-only",
        () -> reader.read(Data.of(Buffers.ints(1).asReadOnlyBuffer())));
    assertRefused(ErrorClass.IO, "no split", reader::endSplit);
    reader.beginReadAll(one);
    assertRefused(ErrorClass.IO, "endSplit()", () -> reader.readAll(one));
    assertRefused(ErrorClass.IO, "endSplit()", reader::close);
    reader.endSplit();
    assertRefused(
        ErrorClass.ARGUMENT, "byte -4", () -> reader.setView(-4, Datatype.INT, Datatype.INT));
    assertRefused(ErrorClass.TYPE, "made of", () -> reader.setView(0, Datatype.LONG, Datatype.INT));
    assertRefused(
        ErrorClass.UNSUPPORTED_REPRESENTATION,
        "ebcdic",
        () -> reader.setView(new FileView(0, Datatype.INT, Datatype.INT, "ebcdic"), Map.of()));
    reader.setView(0, Datatype.LONG, Datatype.LONG);
    assertRefused(ErrorClass.TYPE, "whole number", () -> reader.read(one));
    reader.close();
    reader.close();
    assertRefused(ErrorClass.FILE, present + "\" has been closed", () -> reader.read(one));

    ParallelFile writer = ParallelFile.open(world, present, FileMode.WRITE);
    assertRefused(ErrorClass.ACCESS, "without READ", () -> writer.readAsync(one));
    writer.close();
    assertThat(intsIn(present)).containsExactly(0, 1);
  }

  @MpiTest(ranks = 1, timeoutSeconds = 15)
  void aFullDiskIsAnError(Communicator world, Path folder) throws IOException {
    Path full = Files.createSymbolicLink(folder.resolve("full"), Path.of("/dev/full"));
    ParallelFile file = ParallelFile.open(world, full, FileMode.WRITE);
    List<ThrowingCallable> writes =
        List.of(
            () -> file.writeAt(0, one),
            () -> file.writeAtAll(0, one),
            () -> file.writeAsync(one).await(),
            () -> {
              file.beginWriteAtAll(0, one);
              file.endSplit();
            },
            () -> file.writeSharedAsync(one).await(),
            () -> file.writeAtAsync(0, one).await());
    for (ThrowingCallable write : writes) {
      assertThatThrownBy(write)
          .isInstanceOf(MpiException.class)
          .hasMessageContaining(full.toString());
    }
    if (Mpi.library().name().equals("Open MPI")) {
      assertThatThrownBy(file.writeAtAllAsync(0, one)::await).hasMessageContaining("full");
    } else {
      assertThatThrownBy(() -> file.preallocate(64)).hasMessageContaining(full.toString());
    }
    file.close();
  }

  @MpiTest
  void aLongPathWorksOrIsRefused(Communicator world, Path folder) throws IOException {
    for (int length : new int[] {244, 245, 700}) {
      Path path = folder;
      while (length - path.toString().length() > 110) {
        path = path.resolve("d".repeat(100));
      }
      Path file =
          Files.createDirectories(path).resolve("f".repeat(length - path.toString().length() - 1));
      if (length > 244 && Mpi.library().name().equals("Open MPI")) {
        assertRefused(ErrorClass.BAD_FILE, "1 to 244 bytes", () -> create(world, file));
      } else {
        create(world, file).use(opened -> opened.writeOrdered(one));
        world.barrier();
        assertThat(intsIn(file)).containsExactly(9, 9);
      }
    }
  }

  @MpiTest
  void aColonInANameIsPartOfTheName(Communicator world, Path folder) throws IOException {
    Path path = folder.resolve("step-12:30:00");
    create(world, path).use(file -> file.writeOrdered(one));
    world.barrier();
    assertThat(intsIn(path)).containsExactly(9, 9);
    world.barrier();
    if (world.rank() == 0) {
      ParallelFile.delete(path);
      assertThat(path).doesNotExist();
    }
  }
}
