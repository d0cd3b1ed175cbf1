"""The Python ranks of MixedJob, which makes the same calls in the same order."""

import struct
from array import array

from mpi4py import MPI

LENGTH = 100_000
PARTICLE = struct.Struct("bdi0d")

world = MPI.COMM_WORLD
rank, size = world.rank, world.size
previous, following = (rank - 1) % size, (rank + 1) % size

values = array("d", (rank + i / 2 for i in range(LENGTH)))
world.Sendrecv_replace(values, following, 1, previous, 1)
assert values == array("d", (previous + i / 2 for i in range(LENGTH)))

members = [MPI.INT8_T, MPI.DOUBLE, MPI.INT32_T]
particle = MPI.Datatype.Create_struct([1, 1, 1], [0, 8, 16], members).Commit()
records = bytearray(PARTICLE.size * size)
world.Allgather([PARTICLE.pack(-rank, rank + 0.25, 1000 * rank), particle], [records, particle])
assert list(PARTICLE.iter_unpack(records)) == [(-i, i + 0.25, 1000 * i) for i in range(size)]

ring = world.Create_cart([size], periods=[True], reorder=False)
own, neighbors, total = array("i", [rank]), array("i", [-1, -1]), array("i", [0])
ring.Neighbor_allgather(own, neighbors)
assert list(neighbors) == [previous, following]
ring.Iallreduce(own, total).Wait()
assert total[0] == sum(range(size))
ring.Free()

print(f"Python agrees as rank {rank}", flush=True)
