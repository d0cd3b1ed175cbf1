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
  public int worldSize() {
    return Counters.peers();
  }

  @Override
  public boolean searches() {
    return Quirk.TRANSLATING_RANKS_SEARCHES.applies();
  }

  @Override
  public int find(int member, int first, int count) {
    call.check(GroupCalls.findInWorld(group, member, first, count, result.address()));
    return result.asInt() == Constants.UNDEFINED ? Members.OUTSIDE : first + result.asInt();
  }
}
