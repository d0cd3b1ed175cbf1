package io.gangway.compat.onesided;

import static io.gangway.compat.onesided.Checks.filled;
import static io.gangway.compat.onesided.Checks.range;
import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.FileMode;
import io.gangway.FileView;
import io.gangway.ParallelFile;
import io.gangway.Status;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** The portable representation, against a plain Java model. */
class External32Test {
  private static final int ITEMS = 3;

  /** A type, and the offset and width of each of its numbers in turn. */
  private record Layout(Datatype type, int... numbers) {
    /** Where each byte of the file lies in memory. */
    int[] places() {
      IntStream.Builder places = IntStream.builder();
      for (int item = 0; item < ITEMS; item++) {
        for (int i = 0; i < numbers.length; i += 2) {
          for (int b = numbers[i + 1] - 1; b >= 0; b--) {
            places.add(item * (int) type.extent() + numbers[i] + b);
          }
        }
      }
      return places.build().toArray();
    }
  }

  private record Form(
      String name,
      BiFunction<ParallelFile, Data, Status> write,
      BiFunction<ParallelFile, Data, Status> read) {}

  private static final List<Form> FORMS =
      List.of(
          new Form("own", ParallelFile::write, ParallelFile::read),
          new Form("all", ParallelFile::writeAll, ParallelFile::readAll),
          new Form(
              "async", (f, d) -> f.writeAllAsync(d).await(), (f, d) -> f.readAllAsync(d).await()),
          new Form(
              "split",
              (f, d) -> {
                f.beginWriteAll(d);
                return f.endSplit();
              },
              (f, d) -> {
                f.beginReadAll(d);
                return f.endSplit();
              }),
          new Form("shared", ParallelFile::writeShared, ParallelFile::readShared),
          new Form("ordered", ParallelFile::writeOrdered, ParallelFile::readOrdered));

  private static void rewind(ParallelFile file, Datatype element) {
    file.setView(new FileView(0, element, element, "external32"), Map.of());
  }

  @MpiTest(ranks = 1)
  void everyTypeIsBigEndianInEveryForm(Communicator world, Path folder) throws IOException {
    Datatype mixed =
        Datatype.struct(
            new int[] {1, 1}, new long[] {0, 8}, new Datatype[] {Datatype.SHORT, Datatype.DOUBLE});
    Datatype alternate = Datatype.INT.vector(2, 1, 2);
    List<Layout> layouts =
        List.of(
            new Layout(Datatype.INT8, 0, 1),
            new Layout(Datatype.CHAR, 0, 2),
            new Layout(Datatype.INT, 0, 4),
            new Layout(Datatype.LONG, 0, 8),
            new Layout(Datatype.UINT64, 0, 8),
            new Layout(Datatype.FLOAT, 0, 4),
            new Layout(Datatype.DOUBLE, 0, 8),
            new Layout(Datatype.DOUBLE_COMPLEX, 0, 8, 8, 8),
            new Layout(Datatype.DOUBLE_INT, 0, 8, 8, 4),
            new Layout(alternate, 0, 4, 8, 4),
            new Layout(mixed, 0, 2, 8, 8));
    ParallelFile file =
        ParallelFile.open(
            world, folder.resolve("portable"), FileMode.READ, FileMode.WRITE, FileMode.CREATE);
    for (Layout layout : layouts) {
      for (Form form : FORMS) {
        check(file, layout, form);
      }
    }
    file.close();
    mixed.close();
    alternate.close();
  }

  private static void check(ParallelFile file, Layout layout, Form form) throws IOException {
    int[] places = layout.places();
    byte[] values = new byte[ITEMS * (int) layout.type.extent()];
    new SplittableRandom(places.length).nextBytes(values);
    byte[] inFile = new byte[places.length];
    byte[] inMemory = new byte[values.length];
    for (int i = 0; i < places.length; i++) {
      inFile[i] = values[places[i]];
      inMemory[places[i]] = inFile[i];
    }
    String what = layout.type + " " + form.name;
    Datatype element = layout.numbers.length == 2 ? layout.type : Datatype.BYTE;
    file.setSize(0);
    rewind(file, element);
    ByteBuffer source = Buffers.bytes(values.length).put(0, values);
    form.write.apply(file, Data.of(source).as(layout.type, ITEMS));
    assertThat(Files.readAllBytes(file.path())).as(what + " written").isEqualTo(inFile);
    assertThat(source).as(what + " source").isEqualTo(ByteBuffer.wrap(values));

    Files.write(file.path(), inFile);
    rewind(file, element);
    ByteBuffer back = Buffers.bytes(values.length);
    form.read.apply(file, Data.of(back).as(layout.type, ITEMS));
    assertThat(back).as(what + " read").isEqualTo(ByteBuffer.wrap(inMemory));
  }

  @MpiTest(ranks = 1)
  void everyReadStopsAtTheEnd(Communicator world, Path folder) {
    ParallelFile file =
        ParallelFile.open(
            world, folder.resolve("short"), FileMode.READ, FileMode.WRITE, FileMode.CREATE);
    rewind(file, Datatype.INT);
    file.write(Data.of(range(1, 2)));
    for (Form form : FORMS) {
      rewind(file, Datatype.INT);
      int[] read = filled(5, -1);
      Data alternate = Data.of(read).strided(0, 3, 1, 2);
      assertThat(form.read.apply(file, alternate).count()).as(form.name).isEqualTo(2);
      assertThat(read).as(form.name).containsExactly(1, -1, 2, -1, -1);
    }
    Data pair = Data.allocate(Datatype.LONG_INT, 1);
    assertRefused(ErrorClass.TYPE, "only 32 bits", () -> file.writeAt(0, pair));
    file.close();
  }
}
