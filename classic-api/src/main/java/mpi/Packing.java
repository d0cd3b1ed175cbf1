package mpi;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Packer;

/** Packs items into an array of bytes, and back. */
final class Packing {
  private Packing() {}

  static int pack(Communicator comm, Items items, byte[] packed, int position) {
    Data data = Memory.outgoing(items.buffer(), items.count(), items.type());
    return Codes.narrow(Packer.of(comm).pack(data, Data.of(packed), position));
  }

  static int unpack(Communicator comm, byte[] packed, int position, Items items) {
    return Codes.narrow(
        Memory.incoming(
            items.buffer(),
            items.count(),
            items.type(),
            data -> Packer.of(comm).unpack(Data.of(packed), position, data)));
  }

  static int size(Communicator comm, int count, Datatype type) {
    return Codes.narrow(Packer.of(comm).size(type.live(), count));
  }
}
