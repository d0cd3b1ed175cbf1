/* The example Heat in C: the same blocks, arithmetic and messages. */
#include "twins.h"

#include <stdlib.h>

enum { SIDES = 4 };

static const double TOP_TEMPERATURE = 100;
static const double LEFT_TEMPERATURE = 50;
static const double RATE = 0.2;

/* The edge and the halo are the indices of their first cells. */
typedef struct {
  int neighbour;
  int edge;
  int halo;
  int count;
  MPI_Datatype type;
} side;

static void update(const double *restrict from, double *restrict to, int width, int top, int bottom,
                   int left, int right) {
  for (int row = top; row <= bottom; row++) {
    for (int i = row * width + left; i <= row * width + right; i++) {
      double around = from[i - width] + from[i + width] + from[i - 1] + from[i + 1];
      to[i] = from[i] + RATE * (around - 4 * from[i]);
    }
  }
}

static void step(double *now, double *next, int height, int breadth, const side *sides) {
  int width = breadth + 2;
  MPI_Request requests[2 * SIDES];
  MPI_Status statuses[2 * SIDES];
  for (int i = 0; i < SIDES; i++) {
    side s = sides[i];
    MPI_Irecv(now + s.halo, s.count, s.type, s.neighbour, 0, MPI_COMM_WORLD, &requests[2 * i]);
    MPI_Isend(now + s.edge, s.count, s.type, s.neighbour, 0, MPI_COMM_WORLD, &requests[2 * i + 1]);
  }
  update(now, next, width, 2, height - 1, 2, breadth - 1);
  MPI_Waitall(2 * SIDES, requests, statuses);
  update(now, next, width, 1, 1, 1, breadth);
  update(now, next, width, height, height, 1, breadth);
  update(now, next, width, 2, height - 1, 1, 1);
  update(now, next, width, 2, height - 1, breadth, breadth);
}

static double *cold_field(int height, int width) {
  double *cells = calloc((size_t)(height + 2) * width, sizeof(double));
  for (int column = 1; column < width - 1; column++) {
    cells[column] = TOP_TEMPERATURE;
  }
  for (int row = 1; row <= height; row++) {
    cells[row * width] = LEFT_TEMPERATURE;
  }
  return cells;
}

static int span(int cells, int parts, int part) {
  return cells * (part + 1) / parts - cells * part / parts;
}

TWIN(ProgramsSuite, jdouble, heat, jint size, jint steps) {
  int rank = world_rank();
  int ranks = world_size();
  int across = 1;
  for (int columns = 2; columns * columns <= ranks; columns++) {
    across = ranks % columns == 0 ? columns : across;
  }
  int height = span(size, ranks / across, rank / across);
  int breadth = span(size, across, rank % across);
  int width = breadth + 2;

  MPI_Datatype column;
  MPI_Type_vector(height, 1, width, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  int none = MPI_PROC_NULL;
  side sides[SIDES] = {
      {rank >= across ? rank - across : none, width + 1, 1, breadth, MPI_DOUBLE},
      {rank + across < ranks ? rank + across : none, height * width + 1, (height + 1) * width + 1,
       breadth, MPI_DOUBLE},
      {rank % across > 0 ? rank - 1 : none, width + 1, width, 1, column},
      {rank % across < across - 1 ? rank + 1 : none, width + breadth, 2 * width - 1, 1, column}};

  double *fields[] = {cold_field(height, width), cold_field(height, width)};
  for (int i = 0; i < steps; i++) {
    step(fields[i % 2], fields[1 - i % 2], height, breadth, sides);
  }
  double sum = 0;
  for (int row = 1; row <= height; row++) {
    for (int i = 1; i <= breadth; i++) {
      sum += fields[steps % 2][row * width + i];
    }
  }
  free(fields[0]);
  free(fields[1]);
  MPI_Type_free(&column);
  return over_all_ranks(sum, MPI_SUM) / size / size;
}
