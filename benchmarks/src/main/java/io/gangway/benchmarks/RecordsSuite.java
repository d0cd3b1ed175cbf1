package io.gangway.benchmarks;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.benchmarks.Comparison.Loop;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A list of records goes to and fro: with the record calls, packed by hand, and as an object. The
 * hand has the best case, which is one direct buffer that is reused and known to be large enough.
 */
public final class RecordsSuite {
  private static final int TAG = 0;
  private static final double HAND_TARGET = 1.5;
  private static final double OBJECT_TARGET = 0.1;
  private static final int ROOM_PER_ITEM = 128;

  enum Kind {
    ELECTRON,
    PROTON
  }

  record Vector(double x, double y, double z) implements Serializable {}

  record Particle(long id, Kind kind, Vector position, Vector velocity) implements Serializable {}

  @SuppressWarnings("ArrayRecordComponent") // Records that hold arrays are what this measures.
  record Track(int id, double[] samples) implements Serializable {}

  private static final Kind[] KINDS = Kind.values();

  private final Communicator world;
  private final Comparison comparison;
  private final int peer;

  private RecordsSuite(Mpi mpi) {
    world = mpi.world();
    comparison = new Comparison(mpi);
    peer = 1 - world.rank();
  }

  public static void main(String[] args) {
    Mpi.run(mpi -> new RecordsSuite(mpi).run());
  }

  private void run() {
    for (int count : new int[] {10, 1000, 100_000}) {
      measure(
          Particle.class,
          count,
          i -> new Particle(i, KINDS[i % 2], new Vector(i, 1, 2), new Vector(3, 4, i)),
          RecordsSuite::packParticles,
          RecordsSuite::unpackParticles);
    }
    measure(
        Track.class,
        1000,
        i -> new Track(i, new double[i % 16]),
        RecordsSuite::packTracks,
        RecordsSuite::unpackTracks);
  }

  @SuppressWarnings("unchecked") // The object calls cannot name a list's element.
  private <R extends Record> void measure(
      Class<R> type,
      int count,
      IntFunction<R> make,
      BiConsumer<List<R>, ByteBuffer> pack,
      Function<ByteBuffer, List<R>> unpack) {
    List<R> items = new ArrayList<>(IntStream.range(0, count).mapToObj(make).toList());
    ByteBuffer buffer = Buffers.bytes(count * ROOM_PER_ITEM);
    Data room = Data.of(buffer);
    Loop records =
        pingPong(
            items,
            list -> world.sendRecords(type, list, peer, TAG),
            () -> world.receiveRecords(type, peer, TAG));
    Loop byHand =
        pingPong(
            items,
            list -> {
              pack.accept(list, buffer.clear());
              world.send(room.slice(0, buffer.position()), peer, TAG);
            },
            () -> {
              world.receive(room, peer, TAG);
              return unpack.apply(buffer.clear());
            });
    Loop objects =
        pingPong(
            items,
            list -> world.sendObject(list, peer, TAG),
            () -> (List<R>) Objects.requireNonNull(world.receiveObject(List.class, peer, TAG)));
    String row = count + " " + type.getSimpleName() + " records against ";
    comparison.measureInJava(row + "packing by hand", 2 * count, HAND_TARGET, records, byHand);
    if (count <= 1000) {
      // Longer lists take the object calls too long for these rounds.
      comparison.measureInJava(
          row + "the object calls", 2 * count, OBJECT_TARGET, records, objects);
    }
  }

  /** Each rank sends on what it has received, so no side can skip making the records. */
  private <R> Loop pingPong(List<R> items, Consumer<List<R>> send, Supplier<List<R>> receive) {
    return times -> {
      List<R> held = items;
      for (int i = 0; i < times; i++) {
        if (world.rank() == 0) {
          send.accept(held);
          held = receive.get();
        } else {
          send.accept(receive.get());
        }
      }
    };
  }

  private static void packParticles(List<Particle> particles, ByteBuffer out) {
    out.putInt(particles.size());
    for (Particle each : particles) {
      out.putLong(each.id()).putInt(each.kind() == Kind.ELECTRON ? 0 : 1);
      Vector position = each.position();
      Vector velocity = each.velocity();
      out.putDouble(position.x()).putDouble(position.y()).putDouble(position.z());
      out.putDouble(velocity.x()).putDouble(velocity.y()).putDouble(velocity.z());
    }
  }

  private static List<Particle> unpackParticles(ByteBuffer in) {
    int count = in.getInt();
    List<Particle> particles = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      particles.add(
          new Particle(
              in.getLong(),
              KINDS[in.getInt()],
              new Vector(in.getDouble(), in.getDouble(), in.getDouble()),
              new Vector(in.getDouble(), in.getDouble(), in.getDouble())));
    }
    return particles;
  }

  private static void packTracks(List<Track> tracks, ByteBuffer out) {
    out.putInt(tracks.size());
    for (Track track : tracks) {
      out.putInt(track.id()).putInt(track.samples().length);
      for (double sample : track.samples()) {
        out.putDouble(sample);
      }
    }
  }

  private static List<Track> unpackTracks(ByteBuffer in) {
    int count = in.getInt();
    List<Track> tracks = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      int id = in.getInt();
      double[] samples = new double[in.getInt()];
      for (int j = 0; j < samples.length; j++) {
        samples[j] = in.getDouble();
      }
      tracks.add(new Track(id, samples));
    }
    return tracks;
  }
}
