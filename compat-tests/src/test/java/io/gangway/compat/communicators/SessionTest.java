package io.gangway.compat.communicators;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.Group;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.Session;
import io.gangway.junit.MpiTest;
import java.util.Map;

class SessionTest {
  private static boolean refusesSessions() {
    boolean lacking = !Mpi.library().supports(Feature.SESSIONS);
    if (lacking) {
      assertRefused(ErrorClass.UNSUPPORTED_OPERATION, "MPI 4.0", () -> Session.open(Map.of()));
    }
    return lacking;
  }

  @MpiTest(ranks = {1, 3})
  void processSetsBecomeCommunicators(Communicator world) {
    if (refusesSessions()) {
      return;
    }
    Session session = Session.open(Map.of("thread_level", "MPI_THREAD_SERIALIZED"));
    assertThat(session.hints().get("thread_level")).startsWith("MPI_THREAD_");
    assertThat(session.processSets()).contains(Session.WORLD, Session.SELF);
    assertThat(session.processSetHints(Session.WORLD)).containsEntry("mpi_size", "" + world.size());
    assertThat(session.group(Session.SELF).size()).isOne();
    Group all = session.group(Session.WORLD);
    Communicator comm = session.createCommunicator(all, "gangway.all", Map.of());
    assertThat(Members.of(comm, world.rank())).isEqualTo(Members.upTo(world.size()));
    session.finish();
    session.finish();
    assertRefused(ErrorClass.SESSION, "closed", session::processSets);
    assertRefused(ErrorClass.COMMUNICATOR, "closed", comm::barrier);
    assertRefused(ErrorClass.GROUP, "closed", () -> all.include(0));
    assertThat(world.allReduce(1, Op.SUM)).isEqualTo(world.size());
  }

  @MpiTest(ranks = 3)
  void partsOfAProcessSetMeet(Communicator world) {
    if (refusesSessions()) {
      return;
    }
    int parity = world.rank() % 2;
    Session opened = Session.open();
    opened.use(
        session -> {
          Group all = session.group(Session.WORLD);
          try (Group own = all.include(Members.withParity(3, parity));
              Group other = all.difference(own)) {
            Communicator side = session.createCommunicator(own, "gangway.side" + parity, Map.of());
            assertThat(Members.of(side, world.rank())).isEqualTo(Members.withParity(3, parity));
            Communicator inter = session.createInter(own, 0, other, 0, "gangway.both", Map.of());
            assertThat(Members.of(inter, world.rank()))
                .isEqualTo(Members.withParity(3, 1 - parity));
          }
        });
    assertRefused(ErrorClass.SESSION, "closed", opened::hints);
  }

  @MpiTest
  void badArgumentsAreRefusedAndErrorsReturn(Communicator world) {
    if (refusesSessions()) {
      return;
    }
    Session session = Session.open(Map.of());
    Group all = session.group("MPI://world");
    assertRefused(ErrorClass.ARGUMENT, "use one of", () -> session.group("mpi://nobody"));
    assertRefused(
        ErrorClass.ARGUMENT,
        "the tag",
        () -> session.createCommunicator(all, "t".repeat(256), Map.of()));
    assertRefused(
        ErrorClass.GROUP,
        "members",
        () -> session.createCommunicator(Group.empty(), "t", Map.of()));
    assertRefused(
        ErrorClass.GROUP, "overlap", () -> session.createInter(all, 0, all, 1, "t", Map.of()));
    assertRefused(
        ErrorClass.RANK, "no rank 2", () -> session.createInter(all, 2, all, 1, "t", Map.of()));
    Communicator comm = session.createCommunicator(all, "gangway.errors", Map.of());
    if (world.rank() == 0) {
      comm.send(Data.of(new int[2]), 1, 0);
    } else {
      assertRefused(ErrorClass.TRUNCATE, "", () -> comm.receive(Data.of(new int[1]), 0, 0));
    }
    session.finish();
  }
}
