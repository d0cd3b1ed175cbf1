package io.gangway.internal.types;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.quirks.Vendor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Staging needs the shim for its native memory, but MPI is never started. */
class StagingTest {
  private static final int LENGTH = 60;
  private static final int ROUNDS = 2000;

  private final Random random = new Random(26);

  /** A part of some data, and the indices of its items there. */
  private record Part(Span span, List<Integer> indices) {}

  @BeforeAll
  static void loadTheShim() {
    Vendor.load();
  }

  private Part partOf(Span whole) {
    int start = random.nextInt(LENGTH / 2);
    int blockLength = 1 + random.nextInt(4);
    int stride = blockLength + random.nextInt(4);
    int blocks = random.nextInt(1 + (LENGTH - start) / stride);
    return new Part(
        whole.strided(start, blocks, blockLength, stride),
        IntStream.range(0, blocks * blockLength)
            .mapToObj(i -> start + i / blockLength * stride + i % blockLength)
            .toList());
  }

  @Test
  void stageHoldsTheItemsInOrderWithoutGaps() {
    int[] values = random.ints(LENGTH).toArray();
    for (int round = 0; round < ROUNDS; round++) {
      Part part = partOf(Span.of(values));
      Block stage = Staging.stage(part.span, true);
      assertThat(stage.asInts(part.indices.size()))
          .as("%s", part)
          .containsExactly(part.indices.stream().mapToInt(i -> values[i]).toArray());
      BlockPool.give(stage);
    }
  }

  @Test
  void copyingBackChangesOnlyTheItemsThatCame() {
    for (int round = 0; round < ROUNDS; round++) {
      long[] values = new long[LENGTH];
      Part part = partOf(Span.of(values));
      long[] message = random.longs(part.indices.size()).toArray();
      int first = random.nextInt(message.length + 1);
      int count = random.nextInt(message.length - first + 1);
      Block stage = Staging.stage(part.span, false);
      stage.longs.put(0, message);
      Staging.copyOut(part.span, stage, first, (long) count * Long.BYTES);
      BlockPool.give(stage);

      long[] expected = new long[LENGTH];
      IntStream.range(first, first + count)
          .forEach(i -> expected[part.indices.get(i)] = message[i]);
      assertThat(values).as("%s, %d from %d", part, count, first).containsExactly(expected);
    }
  }

  @Test
  void noOverlapIsMissed() {
    Span whole = Span.allocate(TypeHandle.DOUBLE, LENGTH);
    int apart = 0;
    for (int round = 0; round < 10 * ROUNDS; round++) {
      Part one = partOf(whole);
      Part other = partOf(whole);
      if (!Staging.mayOverlap(one.span, other.span)) {
        assertThat(Collections.disjoint(one.indices, other.indices))
            .as("%s and %s", one, other)
            .isTrue();
        apart++;
      }
    }
    assertThat(apart).isGreaterThan(ROUNDS);
    assertThat(Staging.mayOverlap(whole.strided(0, 6, 1, 10), whole.strided(9, 6, 1, 10)))
        .as("two columns of a grid")
        .isFalse();
  }

  @Test
  void nativeMemoryIsNotStagedForAMessage() {
    Span whole = Span.allocate(TypeHandle.DOUBLE, LENGTH);
    assertThat(Staging.stageMessage(whole.slice(3, 5), true)).isNull();
    assertThat(Staging.stageMessage(whole.strided(0, 6, 1, 10), true)).isNull();
    assertThat(Staging.address(whole.slice(3, 5), null) - Staging.address(whole, null))
        .isEqualTo(3 * Double.BYTES);
  }

  @Test
  void openSendsShareACopyUntilTheArrayChangesAndEachKeepsItsOwnValues() {
    record Send(Block copy, int value) {}
    int[] values = new int[8192];
    List<Send> open = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      int last = values.length - 1;
      if (random.nextInt(4) == 0) {
        values[last] = round;
      }
      if (open.isEmpty() || random.nextBoolean()) {
        open.add(new Send(Staging.stageOpenSend(Span.of(values)), values[last]));
      } else {
        BlockPool.give(open.remove(random.nextInt(open.size())).copy);
      }
      assertThat(open).allMatch(send -> send.copy.ints.get(last) == send.value);
      assertThat(open.stream().map(Send::copy).distinct().count())
          .isEqualTo(open.stream().map(Send::value).distinct().count());
    }
    open.forEach(send -> BlockPool.give(send.copy));
  }

  @Test
  void blocksInUseNeverShareMemory() {
    List<Block> taken = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      if (taken.isEmpty() || random.nextBoolean()) {
        long bytes = random.nextInt(1 << random.nextInt(12));
        Block block = BlockPool.take(bytes);
        assertThat(block.capacity).isGreaterThanOrEqualTo(bytes);
        assertThat(taken).noneMatch(other -> other.address() == block.address());
        taken.add(block);
      } else {
        BlockPool.give(taken.remove(random.nextInt(taken.size())));
      }
    }
    taken.forEach(BlockPool::give);
  }
}
