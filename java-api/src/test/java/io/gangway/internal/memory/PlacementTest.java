package io.gangway.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Buffers;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PlacementTest {
  @Test
  void everyBufferLiesInItsAllocationAndALongOneStartsMidPage() {
    Random random = new Random(11);
    for (int trial = 0; trial < 10_000; trial++) {
      long allocation = 16L * random.nextInt(Integer.MAX_VALUE);
      long bytes = random.nextInt(128 << 10);
      long start = Placement.start(allocation, bytes);

      assertThat(start).isBetween(allocation, allocation + Placement.padded(bytes) - bytes);
      assertThat(start % 4096).isEqualTo(bytes < 64 << 10 ? allocation % 4096 : 2048);
    }
  }

  @Test
  void aPlacedBufferLooksLikeANewOne() {
    ByteBuffer buffer = Buffers.bytes(1 << 20);

    assertThat(buffer.alignmentOffset(0, 4096)).isEqualTo(2048);
    assertThat(buffer.capacity()).isEqualTo(1 << 20);
    assertThat(buffer.order()).isEqualTo(ByteOrder.nativeOrder());
    assertThat(buffer).isEqualTo(ByteBuffer.allocate(1 << 20));
  }
}
