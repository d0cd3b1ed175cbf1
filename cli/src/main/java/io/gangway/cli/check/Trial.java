package io.gangway.cli.check;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Feature;
import io.gangway.Mpi;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One rank's run of one check: its place in a ring of all ranks, and the first thing that went
 * wrong. A wrong result throws nothing, since a rank that left the check would hang the others.
 */
public final class Trial {
  static final int TAG = 7;

  final Mpi mpi;
  final Communicator comm;
  final Path folder;
  final int rank;
  final int size;
  final int next;
  final int previous;
  private volatile @Nullable String fault;

  /** Files are made in {@code folder}. */
  public Trial(Mpi mpi, Communicator comm, Path folder) {
    this.mpi = mpi;
    this.comm = comm;
    this.folder = folder;
    rank = comm.rank();
    size = comm.size();
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
  }

  /** The first wrong result on this rank. */
  public Optional<String> fault() {
    return Optional.ofNullable(fault);
  }

  void fail(String what) {
    if (fault == null) {
      fault = what;
    }
  }

  void require(Feature feature) throws Check.Skipped {
    if (!Mpi.library().supports(feature)) {
      throw new Check.Skipped("the library lacks " + feature);
    }
  }

  void expect(String what, @Nullable Object actual, Object expected) {
    if (!Objects.equals(actual, expected)) {
      fail(what + " gave " + actual + " instead of " + expected);
    }
  }

  void expect(String what, long actual, long expected) {
    expect(what, Long.valueOf(actual), Long.valueOf(expected));
  }

  void expectInts(String what, Data actual, int... expected) {
    int[] values = new int[Math.toIntExact(actual.byteSize() / Integer.BYTES)];
    actual.copyTo(Data.of(values));
    expectInts(what, values, expected);
  }

  void expectInts(String what, int[] actual, int... expected) {
    int at = Arrays.mismatch(actual, expected);
    if (actual.length != expected.length) {
      fail(what + " gave " + actual.length + " elements instead of " + expected.length);
    } else if (at >= 0) {
      expect(what + ", element " + at + ",", actual[at], expected[at]);
    }
  }

  /** Values that differ from place to place and from rank to rank, and are never 0. */
  static int[] pattern(int rank, int count) {
    return ints(count, i -> 1 + rank + 31 * i);
  }

  static int[] ints(int count, IntUnaryOperator element) {
    int[] values = new int[count];
    Arrays.setAll(values, element);
    return values;
  }

  /** A copy in a direct buffer. */
  static Data direct(int... values) {
    return Data.of(Buffers.ints(values.length).put(0, values));
  }

  /** The sum of element {@code i} of the patterns of the first {@code ranks} ranks. */
  static int patternSum(int ranks, int i) {
    return ranks * (1 + 31 * i) + (int) ((long) ranks * (ranks - 1) / 2);
  }
}
