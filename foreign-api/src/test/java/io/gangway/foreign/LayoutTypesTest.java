package io.gangway.foreign;

import static java.lang.foreign.MemoryLayout.paddingLayout;
import static java.lang.foreign.MemoryLayout.sequenceLayout;
import static java.lang.foreign.MemoryLayout.structLayout;
import static java.lang.foreign.MemoryLayout.unionLayout;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.junit.MpiTest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/** Datatypes from memory layouts. */
class LayoutTypesTest {
  /** Its padding is bytes 4 to 7 and 35 to 39. */
  private static final MemoryLayout PARTICLE =
      structLayout(
          JAVA_INT,
          paddingLayout(4),
          sequenceLayout(3, JAVA_DOUBLE),
          structLayout(JAVA_SHORT, JAVA_BYTE),
          paddingLayout(5));

  @MpiTest
  void structsTravelWithoutTheirPadding(Communicator world) {
    try (Arena arena = Arena.ofConfined();
        Datatype type = Segments.type(PARTICLE)) {
      assertThat(type.size()).isEqualTo(31);
      assertThat(type.extent()).isEqualTo(40);
      MemorySegment particles = arena.allocate(PARTICLE, 3).fill((byte) (1 + world.rank()));
      Data data = Segments.data(particles, type);
      world.broadcast(data, 0);
      for (int i = 0; i < 120; i++) {
        boolean padding = i % 40 / 4 == 1 || i % 40 >= 35;
        assertThat((int) particles.get(JAVA_BYTE, i)).isEqualTo(padding ? 1 + world.rank() : 1);
      }
      assertThat(Segments.of(data).elements(PARTICLE).count()).isEqualTo(3);
      assertThat(Segments.of(Data.allocate(type, 2)).byteSize()).isEqualTo(80);
    }
  }

  @MpiTest
  void refusesByNameWhatCannotTravel() {
    assertThat(Segments.type(JAVA_LONG)).isSameAs(Datatype.LONG);
    assertRefused(ADDRESS, "node.next is an address");
    assertRefused(sequenceLayout(2, unionLayout(JAVA_INT, JAVA_LONG)), "node.next[] is a union");
    assertRefused(JAVA_INT.withOrder(ByteOrder.BIG_ENDIAN), "node.next is BIG_ENDIAN");
    assertThatThrownBy(() -> Segments.type(structLayout())).hasMessageContaining("holds no value");
  }

  private static void assertRefused(MemoryLayout member, String reason) {
    MemoryLayout node = structLayout(sequenceLayout(2, JAVA_LONG), member.withName("next"));
    assertThatThrownBy(() -> Segments.type(node.withName("node"))).hasMessageContaining(reason);
  }
}
