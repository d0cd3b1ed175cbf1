/*
 * Does in C what a Java test is about to do, to find out whether the library can. The argument
 * names the scenario, which runs on two ranks. Errors are fatal, and success prints "works".
 */
#include <arpa/inet.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

static int rank;

static void expect(int holds) {
  if (!holds) {
    puts("wrong result");
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

static void use_and_disconnect(MPI_Comm inter) {
  MPI_Comm merged;
  MPI_Intercomm_merge(inter, 0, &merged);
  MPI_Barrier(merged);
  MPI_Comm_disconnect(&merged);
  MPI_Comm_disconnect(&inter);
}

static void spawn(char *self) {
  MPI_Comm children;
  MPI_Comm_spawn(self, MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &children,
                 MPI_ERRCODES_IGNORE);
  use_and_disconnect(children);
}

static void connect_ranks(void) {
  char port[4096] = "";
  MPI_Comm inter;
  if (rank == 0) {
    MPI_Info room;
    MPI_Info_create(&room);
    MPI_Info_set(room, "port_name_size", "4096");
    MPI_Open_port(room, port);
    MPI_Info_free(&room);
  }
  MPI_Bcast(port, sizeof port, MPI_CHAR, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &inter);
    MPI_Close_port(port);
  } else {
    MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &inter);
  }
  use_and_disconnect(inter);
}

static void join(void) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  struct sockaddr *generic = (struct sockaddr *)&address;
  socklen_t length = sizeof address;
  int descriptor = socket(AF_INET, SOCK_STREAM, 0);
  if (rank == 0) {
    expect(bind(descriptor, generic, length) == 0 && listen(descriptor, 1) == 0 &&
           getsockname(descriptor, generic, &length) == 0);
  }
  MPI_Bcast(&address, sizeof address, MPI_BYTE, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    descriptor = accept(descriptor, NULL, NULL);
  } else {
    expect(connect(descriptor, generic, length) == 0);
  }
  MPI_Comm inter;
  MPI_Comm_join(descriptor, &inter);
  use_and_disconnect(inter);
}

int main(int argc, char **argv) {
  MPI_Comm parent;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_get_parent(&parent);
  if (parent != MPI_COMM_NULL) {
    use_and_disconnect(parent);
    return MPI_Finalize();
  }
  if (strcmp(argv[1], "spawn") == 0) {
    spawn(argv[0]);
  } else if (strcmp(argv[1], "connect") == 0) {
    connect_ranks();
  } else {
    join();
  }
  MPI_Finalize();
  puts("works");
  return 0;
}
