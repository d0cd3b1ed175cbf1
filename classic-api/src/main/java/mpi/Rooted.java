package mpi;

import io.gangway.Blocks;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import org.jspecify.annotations.Nullable;

/** Broadcasts, gathers and scatters: works out which arguments count on this rank. */
final class Rooted {
  private Rooted() {}

  static boolean isRoot(Communicator comm, int root) {
    return root == (comm.isInter() ? MPI.ROOT : comm.rank());
  }

  /** Whether this rank is a root that also has a part. */
  private static boolean isOwnRoot(Communicator comm, int root) {
    return !comm.isInter() && root == comm.rank();
  }

  static int peers(Communicator comm) {
    return comm.isInter() ? comm.remoteSize() : comm.size();
  }

  static io.gangway.@Nullable Request broadcast(
      Form form, Communicator comm, Items items, int root) {
    boolean idle = root == MPI.PROC_NULL && items.buffer() == null;
    int from = Codes.root(root);
    int count = idle ? 0 : items.count();
    return form.call(
        () ->
            Memory.incoming(
                items.buffer(),
                count,
                items.type(),
                data -> {
                  comm.broadcast(data, from);
                  return data;
                }),
        () -> comm.broadcastAsync(Memory.of(items.buffer(), count, items.type()), from));
  }

  static io.gangway.@Nullable Request gather(
      Form form, Communicator comm, Items part, Items whole, int root) {
    Data own = own(part, root);
    Data all = isRoot(comm, root) ? all(comm, part, whole) : Data.empty();
    int to = Codes.root(root);
    return form.call(() -> comm.gather(own, all, to), () -> comm.gatherAsync(own, all, to));
  }

  static io.gangway.@Nullable Request gather(Form form, Communicator comm, Items items, int root) {
    Data data = items.times(isRoot(comm, root) ? comm.size() : 1);
    return form.call(() -> comm.gather(data, root), () -> comm.gatherAsync(data, root));
  }

  static io.gangway.@Nullable Request gatherBlocks(
      Form form, Communicator comm, @Nullable Items part, @Nullable Spread whole, int root) {
    Spread room =
        part != null && whole != null && isOwnRoot(comm, root)
            ? whole.receiving(root, part.bytes())
            : whole;
    Spread.Layout all = layout(comm, part, room, root);
    int to = Codes.root(root);
    if (part == null) {
      return form.call(
          () -> comm.gather(all.data(), all.blocks(), to),
          () -> comm.gatherAsync(all.data(), all.blocks(), to));
    }
    Data own = own(part, root);
    return form.call(
        () -> comm.gather(own, all.data(), all.blocks(), to),
        () -> comm.gatherAsync(own, all.data(), all.blocks(), to));
  }

  static io.gangway.@Nullable Request scatter(
      Form form, Communicator comm, Items whole, Items part, int root) {
    Data all = isRoot(comm, root) ? all(comm, part, whole) : Data.empty();
    Data own = own(part, root);
    int from = Codes.root(root);
    return form.call(() -> comm.scatter(all, own, from), () -> comm.scatterAsync(all, own, from));
  }

  static io.gangway.@Nullable Request scatter(Form form, Communicator comm, Items items, int root) {
    Data data = items.times(isRoot(comm, root) ? comm.size() : 1);
    return form.call(() -> comm.scatter(data, root), () -> comm.scatterAsync(data, root));
  }

  static io.gangway.@Nullable Request scatterBlocks(
      Form form, Communicator comm, @Nullable Spread whole, @Nullable Items part, int root) {
    Spread.Layout all = layout(comm, part, whole, root);
    int from = Codes.root(root);
    if (part == null) {
      return form.call(
          () -> comm.scatter(all.data(), all.blocks(), from),
          () -> comm.scatterAsync(all.data(), all.blocks(), from));
    }
    Data own =
        own(
            whole != null && isOwnRoot(comm, root) ? part.receiving(whole.bytes(root)) : part,
            root);
    return form.call(
        () -> comm.scatter(all.data(), all.blocks(), own, from),
        () -> comm.scatterAsync(all.data(), all.blocks(), own, from));
  }

  /**
   * The items of every peer. The API takes each one's size from this rank's part, so the two counts
   * must agree.
   */
  static Data all(Communicator comm, Items part, Items whole) {
    if (!comm.isInter() && part.bytes() != whole.bytes()) {
      throw new MpiException(
          "A collective",
          ErrorClass.COUNT,
          "this rank's own part has "
              + part.bytes()
              + " bytes, but the count for each rank makes "
              + whole.bytes());
    }
    return whole.times(peers(comm));
  }

  private static Data own(Items part, int root) {
    return root == MPI.ROOT || root == MPI.PROC_NULL ? Data.empty() : part.data();
  }

  private static Spread.Layout layout(
      Communicator comm, @Nullable Items part, @Nullable Spread whole, int root) {
    boolean isRoot = isRoot(comm, root);
    if (isRoot ? whole == null : part == null) {
      throw new MpiException(
          "A collective",
          ErrorClass.ARGUMENT,
          isRoot
              ? "the root must give counts and displacements"
              : "only the root can work in place");
    }
    return isRoot && whole != null
        ? whole.layout(peers(comm))
        : new Spread.Layout(Data.empty(), Blocks.of());
  }
}
