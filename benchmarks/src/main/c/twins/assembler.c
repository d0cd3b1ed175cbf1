/* The example Assembler in C: the same rounds, arithmetic and messages. */
#include "twins.h"

#include <stdlib.h>
#include <string.h>

enum { CELLS = 62500, KINDS = 7, RESULT = 1, VERDICT = 2 };

static void relax(double *field, double target, int sweeps) {
  for (int sweep = 0; sweep < sweeps; sweep++) {
    for (int kind = 0; kind < KINDS; kind++) {
      for (int cell = kind; cell < CELLS; cell += KINDS) {
        field[cell] += (target - field[cell]) / (1000 + kind);
      }
    }
  }
}

static double simulate(int rounds, int sweeps) {
  double *field = calloc(CELLS, sizeof(double));
  double *copies = malloc(sizeof(double) * CELLS * rounds);
  MPI_Request *sends = calloc(rounds, sizeof(MPI_Request));
  double verdict = 0;
  for (int round = 0; round < rounds; round++) {
    relax(field, world_rank() + verdict / 2, sweeps);
    if (round > 0) {
      MPI_Recv(&verdict, 1, MPI_DOUBLE, 0, VERDICT, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    double *copy = memcpy(copies + round * CELLS, field, sizeof(double) * CELLS);
    MPI_Isend(copy, CELLS, MPI_DOUBLE, 0, RESULT, MPI_COMM_WORLD, &sends[round]);
  }
  MPI_Recv(&verdict, 1, MPI_DOUBLE, 0, VERDICT, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int round = 0; round < rounds; round++) {
    MPI_Wait(&sends[round], MPI_STATUS_IGNORE);
  }
  free(field);
  free(copies);
  free(sends);
  return verdict;
}

static double assemble(int rounds, int sweeps) {
  double *result = calloc(CELLS, sizeof(double));
  double verdict = 0;
  for (int round = 0; round < rounds; round++) {
    double *whole = calloc(CELLS, sizeof(double));
    for (int simulator = 1; simulator < world_size(); simulator++) {
      MPI_Recv(result, CELLS, MPI_DOUBLE, simulator, RESULT, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      for (int cell = 0; cell < CELLS; cell++) {
        whole[cell] += result[cell];
      }
    }
    relax(whole, 0, sweeps);
    double sum = 0;
    for (int cell = 0; cell < CELLS; cell++) {
      sum += whole[cell];
    }
    verdict = sum / CELLS;
    for (int simulator = 1; simulator < world_size(); simulator++) {
      MPI_Send(&verdict, 1, MPI_DOUBLE, simulator, VERDICT, MPI_COMM_WORLD);
    }
    free(whole);
  }
  free(result);
  return verdict;
}

TWIN(ProgramsSuite, jdouble, assembler, jint rounds, jint sweeps) {
  return world_rank() == 0 ? assemble(rounds, sweeps) : simulate(rounds, sweeps);
}
