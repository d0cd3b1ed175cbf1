package io.gangway.compat.types;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.NativeHandles;
import io.gangway.Packer;
import io.gangway.Status;
import io.gangway.compat.types.TypeModel.Element;
import io.gangway.junit.MpiTest;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Random nested datatypes move exactly the bytes that {@link TypeModel} lists. */
class DatatypePropertyTest {
  private static final int ROUNDS = Integer.getInteger("rounds", 1);
  private static final byte UNTOUCHED = 0x5A;

  /** Some items of a random type, in just enough memory. */
  private static final class Sample {
    final TypeModel model;
    final int count;
    final List<Element> elements;
    final int origin;
    final int length;

    /** For each byte of the message, where it lies in the memory. */
    final int[] places;

    Sample(long seed) {
      SplittableRandom random = new SplittableRandom(seed);
      model = TypeModel.random(random, random.nextInt(1, 4));
      count = random.nextInt(1, 4);
      elements = model.items(0, count);
      origin = (int) Math.max(0, -elements.stream().mapToLong(Element::offset).min().orElse(0));
      places =
          elements.stream()
              .flatMapToInt(
                  e -> IntStream.range(0, e.bytes()).map(i -> origin + (int) e.offset() + i))
              .toArray();
      length = Math.max(origin, Arrays.stream(places).max().orElse(-1) + 1);
    }

    /** MPI forbids receiving into a type that names a byte twice. */
    boolean canReceive() {
      return Arrays.stream(places).distinct().count() == places.length;
    }

    Data over(ByteBuffer memory) {
      return Data.of(memory).at(origin, model.type(), count);
    }

    ByteBuffer contents(int seed, boolean direct) {
      byte[] bytes = new byte[length];
      new SplittableRandom(seed).nextBytes(bytes);
      return holding(bytes, direct);
    }

    byte[] message(ByteBuffer memory) {
      byte[] message = new byte[places.length];
      for (int i = 0; i < places.length; i++) {
        message[i] = memory.get(places[i]);
      }
      return message;
    }

    /** Checks that the action leaves the start of a message in blank memory, and nothing else. */
    void assertFills(byte[] message, int bytes, boolean direct, Consumer<Data> action) {
      byte[] expected = new byte[length];
      Arrays.fill(expected, UNTOUCHED);
      ByteBuffer memory = holding(expected, direct);
      action.accept(over(memory));
      for (int i = 0; i < bytes; i++) {
        expected[places[i]] = message[i];
      }
      assertThat(memory.mismatch(ByteBuffer.wrap(expected)))
          .as("direct %s: %s", direct, this)
          .isEqualTo(-1);
    }

    private static ByteBuffer holding(byte[] bytes, boolean direct) {
      return direct ? Buffers.bytes(bytes.length).put(0, bytes) : ByteBuffer.wrap(bytes.clone());
    }

    @Override
    public String toString() {
      return count + " of " + model.recipe();
    }
  }

  private static void forSamples(int samples, long firstSeed, Consumer<Sample> check) {
    for (int i = 0; i < samples * ROUNDS; i++) {
      Sample sample = new Sample(firstSeed + i);
      check.accept(sample);
      sample.model.close();
    }
  }

  @MpiTest(ranks = 1)
  void describesItself() {
    forSamples(
        300,
        0,
        sample -> {
          Datatype type = sample.model.type();
          List<Element> one = sample.model.elements();
          long first = one.stream().mapToLong(Element::offset).min().orElse(0);
          long end = one.stream().mapToLong(e -> e.offset() + e.bytes()).max().orElse(0);
          assertThat(
                  new long[] {type.size() * sample.count, type.trueLowerBound(), type.trueExtent()})
              .as("%s", sample)
              .containsExactly(sample.places.length, first, end - first);
          int some = sample.elements.size() * 2 / 3;
          long bytes = sample.elements.stream().limit(some).mapToLong(Element::bytes).sum();
          assertThat(new long[] {type.elementsIn(bytes), type.sizeOfElements(some)})
              .as("%s", sample)
              .containsExactly(some, bytes);
          if (sample.places.length > 0) {
            Data tooShort = Data.of(new byte[sample.length - 1]);
            assertRefused(
                ErrorClass.COUNT,
                "reach outside",
                () -> tooShort.at(sample.origin, type, sample.count));
          }
          if (sample.origin > 0) {
            Data ample = Data.of(new byte[sample.length]);
            assertRefused(
                ErrorClass.COUNT,
                "reach outside",
                () -> ample.at(sample.origin - 1, type, sample.count));
          }
        });
  }

  @MpiTest(ranks = 1)
  void isRebuiltFromItsNativeHandle(Communicator world) {
    forSamples(
        200,
        50_000,
        sample -> {
          Datatype type = sample.model.type();
          try (Datatype copy = NativeHandles.fromC(Datatype.class, NativeHandles.toC(type))) {
            assertThat(new long[] {copy.lowerBound(), copy.extent()})
                .as("%s", sample)
                .containsExactly(type.lowerBound(), type.extent());
            ByteBuffer memory = sample.contents(3, false);
            ByteBuffer message = ByteBuffer.allocate(sample.places.length);
            Data items = Data.of(memory).at(sample.origin, copy, sample.count);
            world.sendReceive(items, 0, 0, Data.of(message), 0, 0);
            assertThat(message.array()).as("%s", sample).isEqualTo(sample.message(memory));
          }
        });
  }

  @MpiTest(ranks = 1)
  void packsAndCopies(Communicator world) {
    forSamples(
        300,
        100_000,
        sample -> {
          for (boolean direct : new boolean[] {false, true}) {
            ByteBuffer memory = sample.contents(1, direct);
            byte[] message = sample.message(memory);
            assertPacks(Packer.of(world), sample, memory, message);
            assertPacks(Packer.external32(), sample, memory, bigEndian(sample, message));
            byte[] copy = new byte[message.length];
            sample.over(memory).copyTo(Data.of(ByteBuffer.wrap(copy)));
            assertThat(copy).as("%s", sample).isEqualTo(message);
          }
        });
  }

  private static void assertPacks(
      Packer packer, Sample sample, ByteBuffer memory, byte[] expected) {
    int end = 3 + expected.length;
    byte[] packed = new byte[3 + (int) packer.size(sample.model.type(), sample.count)];
    assertThat(packer.pack(sample.over(memory), Data.of(packed), 3)).isEqualTo(end);
    assertThat(Arrays.copyOfRange(packed, 3, end)).as("%s", sample).isEqualTo(expected);
    if (sample.canReceive()) {
      sample.assertFills(
          sample.message(memory),
          expected.length,
          memory.isDirect(),
          items -> assertThat(packer.unpack(Data.of(packed), 3, items)).isEqualTo(end));
    }
  }

  private static byte[] bigEndian(Sample sample, byte[] message) {
    byte[] swapped = new byte[message.length];
    int at = 0;
    for (Element element : sample.elements) {
      int width = element.numberBytes();
      for (int i = 0; i < element.bytes(); i++) {
        swapped[at + i] = message[at + i / width * width + width - 1 - i % width];
      }
      at += element.bytes();
    }
    return swapped;
  }

  @MpiTest(
      ranks = {1, 2, 3, 4},
      timeoutSeconds = 12)
  void travelsRoundARing(Communicator world) {
    int next = (world.rank() + 1) % world.size();
    int previous = (world.rank() + world.size() - 1) % world.size();
    forSamples(
        world.size() <= 2 ? 100 : 25,
        200_000L * world.size(),
        sample -> {
          boolean direct = (sample.length / 8 + world.rank()) % 2 == 0;
          ByteBuffer mine = sample.contents(world.rank(), direct);
          byte[] theirs = sample.message(sample.contents(previous, false));
          byte[] received = new byte[theirs.length];
          world.sendReceive(
              sample.over(mine), next, 0, packed(received, received.length), previous, 0);
          assertThat(received).as("%s", sample).isEqualTo(theirs);
          if (sample.canReceive()) {
            // MPICH 4.0 cannot end a message inside a pair.
            int some = sample.model.elements().size() * (sample.count - 1);
            int bytes = sample.elements.stream().limit(some).mapToInt(Element::bytes).sum();
            Data start = packed(sample.message(mine), bytes);
            sample.assertFills(
                theirs,
                bytes,
                direct,
                items -> {
                  Status status = world.sendReceive(start, next, 1, items, previous, 1);
                  assertThat(status.elements(items.type())).isEqualTo(some);
                });
          }
        });
  }

  private static Data packed(byte[] bytes, int length) {
    return Data.of(bytes).as(Datatype.PACKED, length);
  }
}
