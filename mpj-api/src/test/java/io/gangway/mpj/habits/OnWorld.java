package io.gangway.mpj.habits;

import mpi.Intracomm;
import mpi.MPI;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Gives each test the world, as a program has it after {@code MPI.Init}. */
@Tag("mpj")
abstract class OnWorld {
  Intracomm world;
  int rank;

  @BeforeEach
  void start() {
    MPI.Init(new String[0]);
    world = MPI.COMM_WORLD;
    rank = world.Rank();
  }
}
