package io.gangway.internal.communicators;

import io.gangway.bridge.Constants;
import io.gangway.bridge.GroupCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Counters;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Quirk;

/** Asks the library about one of its groups, for the length of a call. */
record LibraryDirectory(Call call, long group, Block result) implements Directory {
  LibraryDirectory(Call call, long group) {
    this(call, group, call.out());
  }

  /** The local or remote group of a communicator. It is freed with the call. */
  static LibraryDirectory of(Call call, long comm, boolean remote) {
    long group = call.ask(out -> GroupCalls.ofCommunicator(comm, remote, out)).asLong();
    call.atClose(() -> GroupCalls.free(group));
    return new LibraryDirectory(call, group);
  }

  @Override
  public int guess(int member) {
    return Quirk.TRANSLATING_RANKS_SEARCHES.applies()
        ? GroupCalls.guessWorldRank(group, member)
        : -1;
  }

  @Override
  public boolean is(int member, int worldRank) {
    return worldRank < Counters.peers() && find(member, worldRank) != Members.OUTSIDE;
  }

  @Override
  public int search(int member) {
    return find(member, -1);
  }

  private int find(int member, int only) {
    call.check(GroupCalls.findInWorld(group, member, only, result.address()));
    return result.asInt() == Constants.UNDEFINED ? Members.OUTSIDE : result.asInt();
  }
}
