package mpi;

import io.gangway.Communicator;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Some ranks in an order. It holds nothing of the library's, and so needs no freeing. */
public class Group {
  /** The {@link #code} of {@link MPI#GROUP_EMPTY}. */
  public static final int EMPTY = 3;

  static final int NULL = 2;

  public int code;

  /** Its ranks in the world. */
  final int[] members;

  Group(int[] members, int code) {
    this.members = members;
    this.code = code;
  }

  private static Group of(IntStream members) {
    int[] all = members.toArray();
    return all.length == 0 ? MPI.GROUP_EMPTY : new Group(all, -1);
  }

  static Group of(Communicator comm, boolean remote) {
    try (io.gangway.Group own = remote ? comm.remoteGroup() : comm.group();
        io.gangway.Group world = MPI.job().world().group()) {
      return of(Arrays.stream(own.ranksIn(world)));
    }
  }

  /** Gives each rank of the world its rank here, or {@link MPI#UNDEFINED}. */
  private IntUnaryOperator index() {
    Map<Integer, Integer> ranks = new HashMap<>();
    IntStream.range(0, members.length).forEach(rank -> ranks.put(members[rank], rank));
    return member -> ranks.getOrDefault(member, MPI.UNDEFINED);
  }

  private int member(int rank) {
    if (rank < 0 || rank >= members.length) {
      throw new MPIException("a group of " + members.length + " has no rank " + rank);
    }
    return members[rank];
  }

  /** How many ranks it has. */
  public int Size() throws MPIException {
    return code == NULL ? MPI.UNDEFINED : members.length;
  }

  /** This process's rank in it, or {@link MPI#UNDEFINED}. */
  public int Rank() throws MPIException {
    int own = MPI.job().world().rank();
    return IntStream.range(0, members.length)
        .filter(rank -> members[rank] == own)
        .findFirst()
        .orElse(MPI.UNDEFINED);
  }

  /** The second group's ranks for some of the first's. */
  public static int[] Translate_ranks(Group from, int[] ranks, Group to) throws MPIException {
    return Arrays.stream(ranks).map(from::member).map(to.index()).toArray();
  }

  /** Returns {@link MPI#IDENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
  public static int Compare(Group first, Group second) throws MPIException {
    if (Arrays.equals(first.members, second.members)) {
      return MPI.IDENT;
    }
    boolean alike =
        first.members.length == second.members.length
            && Difference(first, second).members.length == 0;
    return alike ? MPI.SIMILAR : MPI.UNEQUAL;
  }

  /** The first's ranks, and then the second's others. */
  public static Group Union(Group first, Group second) throws MPIException {
    return of(
        IntStream.concat(Arrays.stream(first.members), Arrays.stream(second.members)).distinct());
  }

  /** The first's ranks that the second has too. */
  public static Group Intersection(Group first, Group second) throws MPIException {
    return Difference(first, Difference(first, second));
  }

  /** The first's ranks that the second lacks. */
  public static Group Difference(Group first, Group second) throws MPIException {
    IntUnaryOperator inSecond = second.index();
    return of(Arrays.stream(first.members).filter(member -> inSecond.applyAsInt(member) < 0));
  }

  /** These ranks, in this order. */
  public Group Incl(int[] ranks) throws MPIException {
    Group some = of(Arrays.stream(ranks).map(this::member).distinct());
    if (some.members.length < ranks.length) {
      throw new MPIException("a rank is listed twice in " + Arrays.toString(ranks));
    }
    return some;
  }

  /** All but these ranks. */
  public Group Excl(int[] ranks) throws MPIException {
    return Difference(this, of(Arrays.stream(ranks).map(this::member)));
  }

  /** The ranks in some ranges, each given as its first, its last and its stride. */
  public Group Range_incl(int[][] ranges) throws MPIException {
    return Incl(expand(ranges));
  }

  /** All but the ranks in such ranges. */
  public Group Range_excl(int[][] ranges) throws MPIException {
    return Excl(expand(ranges));
  }

  private int[] expand(int[][] ranges) {
    IntStream.Builder ranks = IntStream.builder();
    for (int[] range : ranges) {
      if (range.length < 3 || range[2] == 0) {
        throw new MPIException(
            Arrays.toString(range) + " is not a first rank, a last and a stride");
      }
      for (int rank = range[0];
          range[2] > 0 ? rank <= range[1] : rank >= range[1];
          rank += range[2]) {
        member(rank);
        ranks.add(rank);
      }
    }
    return ranks.build().toArray();
  }

  /** Does nothing. */
  public void free() {}

  /** Does nothing. Programs for mpiJava call it to free an object. */
  @Override
  @SuppressWarnings({"deprecation", "removal", "Finalize", "checkstyle:NoFinalizer"})
  public void finalize() throws MPIException {}
}
