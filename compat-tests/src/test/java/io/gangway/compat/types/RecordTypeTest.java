package io.gangway.compat.types;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.Op;
import io.gangway.RecordType;
import io.gangway.Status;
import io.gangway.junit.MpiTest;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Records as datatypes. */
class RecordTypeTest {
  private record Inner(double weight, byte mark) {}

  private record Everything(
      boolean flag,
      long id,
      char letter,
      Inner inner,
      short small,
      float share,
      int count,
      byte last) {}

  private record Named(int id, String name) {}

  private record Chain(Chain next) {}

  private static final RecordType<Everything> TYPE = RecordType.of(Everything.class);

  private static Everything sample(int i) {
    return new Everything(
        i % 2 == 0,
        -1L << 40 + i,
        (char) ('\u03b1' + i),
        new Inner(i + 0.5, (byte) -i),
        (short) -i,
        i / 4f,
        i,
        (byte) i);
  }

  @Test
  void theLayoutIsCs() {
    assertThat(
            Stream.of("flag", "id", "letter", "inner", "small", "share", "count", "last")
                .map(TYPE::offsetOf))
        .containsExactly(0, 8, 16, 24, 40, 44, 48, 52);
    assertThat(TYPE.extent()).isEqualTo(56);
    assertRefused(ErrorClass.ARGUMENT, "no component colour", () -> TYPE.offsetOf("colour"));
    assertRefused(ErrorClass.TYPE, "String name is neither", () -> RecordType.of(Named.class));
    assertRefused(ErrorClass.TYPE, "contains itself", () -> RecordType.of(Chain.class));
  }

  @MpiTest(ranks = {1, 2})
  void recordsTravel(Communicator world) {
    int peer = world.size() - 1 - world.rank();
    Data mine = TYPE.copyOf(sample(world.rank()), sample(5));
    ByteBuffer bytes = mine.buffer();
    assertThat(bytes.getDouble(56 + 24)).isEqualTo(5.5);
    Data onHeap = Data.of(new byte[3 * 56]).as(TYPE.datatype());
    for (Data room : new Data[] {TYPE.allocate(3), onHeap}) {
      TYPE.set(room, 2, sample(9));
      Status status = world.sendReceive(mine, peer, 0, room, peer, 0);
      assertThat(status.count()).isEqualTo(2);
      assertThat(TYPE.toArray(room)).containsExactly(sample(peer), sample(5), sample(9));
      assertRefused(ErrorClass.COUNT, "reach outside", () -> TYPE.get(room, 3));
    }
    assertRefused(
        ErrorClass.TYPE, "does not hold Everything", () -> TYPE.get(Data.of(new int[99]), 0));
  }

  @MpiTest(ranks = {1, 2, 3})
  void recordsReduce(Communicator world) {
    RecordType<Inner> type = RecordType.of(Inner.class);
    Op heaviest = type.reduction((a, b) -> a.weight >= b.weight ? a : b);
    byte rank = (byte) world.rank();
    Data data = type.copyOf(new Inner(rank, rank), new Inner(1, rank));
    world.allReduce(data, heaviest);
    int last = world.size() - 1;
    assertThat(type.toArray(data))
        .containsExactly(new Inner(last, (byte) last), new Inner(1, (byte) 0));
    assertRefused(
        ErrorClass.OP, "not made of one predefined type", () -> world.allReduce(data, Op.SUM));
    assertRefused(ErrorClass.OP, "not defined on", () -> world.allReduce(1.0, heaviest));
  }
}
