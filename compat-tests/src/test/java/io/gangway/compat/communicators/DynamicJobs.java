package io.gangway.compat.communicators;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.AttributeKey;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.JobInfo;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.Port;
import io.gangway.Program;
import io.gangway.Request;
import io.gangway.Status;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The programs of {@link ProcessesTest}. Each starts on two ranks, and its argument names it. */
public final class DynamicJobs {
  private static final String ODD_ARGUMENT = "two words; $HOME 'quoted'";

  private DynamicJobs() {}

  public static void main(String[] arguments) {
    Mpi.run(
        mpi -> {
          AttributeKey<String> farewell =
              AttributeKey.of(
                  "farewell",
                  value -> null,
                  value -> System.out.println(value + mpi.self().allReduce(1, Op.SUM)));
          mpi.self().attributes().set(farewell, arguments[0] + " ends with MPI running: ");
          switch (arguments[0]) {
            case "spawn" -> spawn(mpi.world(), arguments[1]);
            case "child" -> child(mpi.world(), arguments[1]);
            case "connect" -> connect(mpi.world());
            default -> join(mpi.world());
          }
        });
  }

  private static void spawn(Communicator world, String peer) {
    Program java =
        Program.java(
            List.of("-XX:TieredStopAtLevel=1", "-Dmarker=set"),
            DynamicJobs.class,
            "child",
            ODD_ARGUMENT);
    Program c =
        Program.command(peer, "child").hints(Map.of("wdir", Path.of(peer).getParent().toString()));
    Communicator mixed = world.spawn(world.rank() == 1 ? List.of(c, java) : List.of(), 1);
    assertThat(Members.of(mixed, world.rank())).containsExactly(0, 1);
    if (world.rank() == 1) {
      mixed.send(Data.empty(), 1, 0);
    }
    mixed.disconnect();

    Communicator pair = world.spawn(c.ranks(2), 0);
    assertThat(Members.of(pair, world.rank())).containsExactly(0, 0);
    pair.disconnect();
  }

  /** Tells its parents which of the programs it is, as the C peer does. */
  private static void child(Communicator world, String argument) {
    assertThat(argument).isEqualTo(ODD_ARGUMENT);
    assertThat(System.getProperty("marker")).isEqualTo("set");
    assertThat(world.rank()).isOne();
    Communicator parent = JobInfo.parent().orElseThrow();
    assertThat(JobInfo.parent()).containsSame(parent);
    assertThat(Members.of(parent, JobInfo.programNumber().orElseThrow())).containsExactly(0, 1);
    parent.probe(1, 0);
    Request early = parent.receiveAsync(Data.empty(), Communicator.ANY_SOURCE, 0);
    assertThat(early.await(Duration.ofSeconds(10)).map(Status::source)).hasValue(1);
    parent.disconnect();
    assertThat(JobInfo.parent()).isEmpty();
  }

  private static void connect(Communicator world) throws IOException {
    Communicator self = Mpi.current().orElseThrow().self();
    if (world.rank() == 0) {
      try (Port port = Port.open()) {
        Files.writeString(Path.of("port"), port.name() + "\r\n");
        world.barrier();
        useAndDisconnect(self.accept(port.name(), 0), world);
      }
    } else {
      world.barrier();
      useAndDisconnect(self.connect(Files.readString(Path.of("port")), 0), world);
    }
  }

  private static void join(Communicator world) throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocketChannel server =
        ServerSocketChannel.open().bind(new InetSocketAddress(loopback, 0))) {
      int number = Members.of(world, server.socket().getLocalPort())[0];
      try (SocketChannel socket =
          world.rank() == 0
              ? server.accept()
              : SocketChannel.open(new InetSocketAddress(loopback, number))) {
        useAndDisconnect(Port.join(socket).orElseThrow(), world);
      }
    }
  }

  private static void useAndDisconnect(Communicator inter, Communicator world) {
    assertThat(Members.of(inter, world.rank())).containsExactly(1 - world.rank());
    Communicator merged = inter.merge(world.rank() == 0);
    assertThat(Members.of(merged, world.rank())).containsExactly(1, 0);
    merged.disconnect();
    inter.disconnect();
  }
}
