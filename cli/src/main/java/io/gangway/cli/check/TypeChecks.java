package io.gangway.cli.check;

import static io.gangway.cli.check.Trial.TAG;
import static io.gangway.cli.check.Trial.direct;
import static io.gangway.cli.check.Trial.pattern;

import io.gangway.ArrayOrder;
import io.gangway.Buffers;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Packer;
import io.gangway.RecordType;
import java.util.List;

/** Datatypes, records and packing. */
final class TypeChecks {
  /** Public, so that Gangway may reach its members. Its layout has padding. */
  public record Particle(int id, double mass) {}

  private TypeChecks() {}

  /** Each type selects the second column of a matrix of 3 by 4. */
  static void derived(Trial t) {
    Datatype[] twoInts = {Datatype.INT, Datatype.INT};
    try (Datatype indexed = Datatype.INT.indexed(new int[] {1, 1, 1}, new int[] {1, 5, 9});
        Datatype box =
            Datatype.INT.subarray(
                new int[] {3, 4}, new int[] {3, 1}, new int[] {0, 1}, ArrayOrder.C);
        Datatype pair = Datatype.struct(new int[] {1, 1}, new long[] {4, 20}, twoInts);
        Datatype nested =
            Datatype.struct(
                new int[] {1, 1}, new long[] {0, 36}, new Datatype[] {pair, Datatype.INT});
        Datatype copy = nested.duplicate()) {
      int[] matrix = pattern(t.rank, 12);
      sendColumn(t, "MPI_Type_indexed", Data.of(matrix).as(indexed, 1));
      sendColumn(t, "MPI_Type_create_subarray", direct(matrix).as(box, 1));
      sendColumn(t, "MPI_Type_create_struct", direct(matrix).as(copy, 1));
      sendColumn(t, "strided data", direct(matrix).strided(1, 3, 1, 4));
      t.expect("MPI_Type_size", box.size(), 12);
    }
  }

  private static void sendColumn(Trial t, String what, Data column) {
    int[] room = new int[6];
    t.comm.sendReceive(column, t.next, TAG, Data.of(room).strided(0, 3, 1, 2), t.previous, TAG);
    int[] theirs = pattern(t.previous, 12);
    t.expectInts(what, room, theirs[1], 0, theirs[5], 0, theirs[9], 0);
  }

  static void records(Trial t) {
    RecordType<Particle> particles = RecordType.of(Particle.class);
    Data mine = particles.copyOf(new Particle(t.rank, t.rank + 0.5));
    Data room = particles.allocate(1);
    t.comm.sendReceive(mine, t.next, TAG, room, t.previous, TAG);
    t.expect("a record", particles.get(room, 0), new Particle(t.previous, t.previous + 0.5));
    t.comm.allReduce(mine, room, particles.reduction((a, b) -> a.mass() > b.mass() ? a : b));
    t.expect("a reduction of records", particles.get(room, 0).id(), t.size - 1);
  }

  static void packing(Trial t) {
    for (Packer packer : List.of(Packer.of(t.comm), Packer.external32())) {
      Data packed = Data.of(Buffers.bytes((int) packer.size(Datatype.INT, 10)));
      packer.pack(Data.of(pattern(t.rank, 10)), packed, 0);
      t.comm.sendReceive(packed, t.next, TAG, t.previous, TAG);
      int[] room = new int[10];
      packer.unpack(packed, 0, Data.of(room));
      t.expectInts("MPI_Unpack", room, pattern(t.previous, 10));
    }
  }
}
