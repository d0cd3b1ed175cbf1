/* The C ranks of MixedJob, which makes the same calls in the same order. */
#include <mpi.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { LENGTH = 100000, MOST_RANKS = 8 };

typedef struct {
  int8_t kind;
  double mass;
  int32_t id;
} particle;

static void expect(int holds, const char *what) {
  if (!holds) {
    printf("C got the wrong %s\n", what);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

static MPI_Datatype particle_type(void) {
  const int lengths[] = {1, 1, 1};
  const MPI_Aint offsets[] = {offsetof(particle, kind), offsetof(particle, mass),
                              offsetof(particle, id)};
  const MPI_Datatype types[] = {MPI_INT8_T, MPI_DOUBLE, MPI_INT32_T};
  MPI_Datatype type;
  MPI_Type_create_struct(3, lengths, offsets, types, &type);
  MPI_Type_commit(&type);
  return type;
}

static void pass_array(int rank, int size) {
  static double values[LENGTH];
  int previous = (rank + size - 1) % size;
  for (int i = 0; i < LENGTH; i++) {
    values[i] = rank + (i / 2.0);
  }
  MPI_Sendrecv_replace(values, LENGTH, MPI_DOUBLE, (rank + 1) % size, 1, previous, 1,
                       MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int i = 0; i < LENGTH; i++) {
    expect(values[i] == previous + (i / 2.0), "array");
  }
}

static void gather_records(int rank, int size) {
  MPI_Datatype type = particle_type();
  particle own = {(int8_t)-rank, rank + 0.25, 1000 * rank};
  particle all[MOST_RANKS];
  MPI_Allgather(&own, 1, type, all, 1, type, MPI_COMM_WORLD);
  for (int i = 0; i < size; i++) {
    expect(all[i].kind == -i && all[i].mass == i + 0.25 && all[i].id == 1000 * i, "record");
  }
  MPI_Type_free(&type);
}

static void use_ring(int rank, int size) {
  MPI_Comm ring;
  MPI_Request request;
  int wraps = 1;
  int neighbors[2];
  int sum = 0;
  MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &wraps, 0, &ring);
  MPI_Neighbor_allgather(&rank, 1, MPI_INT, neighbors, 1, MPI_INT, ring);
  expect(neighbors[0] == (rank + size - 1) % size && neighbors[1] == (rank + 1) % size, "ring");
  MPI_Iallreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, ring, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  expect(sum == size * (size - 1) / 2, "sum");
  MPI_Comm_free(&ring);
}

int main(void) {
  int rank = 0;
  int size = 0;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  pass_array(rank, size);
  gather_records(rank, size);
  use_ring(rank, size);
  printf("C agrees as rank %d\n", rank);
  return MPI_Finalize();
}
