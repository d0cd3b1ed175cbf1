/* The example ConjugateGradient in C: the same strips, sparse matrix, arithmetic and messages. */
#include "twins.h"

#include <math.h>
#include <stdlib.h>

static const double TOLERANCE = 1e-10;

typedef struct {
  int size;
  int first_line;
  int points;
  int above;
  int below;
  int filled;
  int *row_starts;
  int *columns;
  double *entries;
  /* This rank's lines, then the ghost lines from above and below. */
  double *operand;
} strip;

static double *zeros(unsigned count) { return calloc(count, sizeof(double)); }

static void add_if(strip *s, int inside, int column, double entry) {
  if (inside) {
    s->columns[s->filled] = column;
    s->entries[s->filled++] = entry;
  }
}

static strip strip_of(int size) {
  int rank = world_rank();
  int each = size / world_size();
  int extra = size % world_size();
  int lines = each + (rank < extra);
  strip s = {.size = size, .points = lines * size};
  s.first_line = rank * each + (rank < extra ? rank : extra);
  s.above = lines > 0 && s.first_line > 0 ? rank - 1 : MPI_PROC_NULL;
  s.below = s.first_line + lines < size ? rank + 1 : MPI_PROC_NULL;
  s.operand = zeros(s.points + 2 * size);
  s.row_starts = calloc(s.points + 1, sizeof(int));
  s.columns = calloc(5 * s.points, sizeof(int));
  s.entries = zeros(5 * s.points);
  for (int point = 0; point < s.points; point++) {
    int line = s.first_line + point / size;
    add_if(&s, line > 0, point >= size ? point - size : s.points + point, -1);
    add_if(&s, point % size > 0, point - 1, -1);
    add_if(&s, 1, point, 4);
    add_if(&s, point % size < size - 1, point + 1, -1);
    add_if(&s, line < size - 1, point + size < s.points ? point + size : point + 2 * size, -1);
    s.row_starts[point + 1] = s.filled;
  }
  return s;
}

static void multiply(const strip *s, double *restrict product) {
  double *operand = s->operand;
  int n = s->size;
  double *ghosts = operand + s->points;
  double *lower_edge = s->points > 0 ? ghosts - n : operand;
  MPI_Sendrecv(operand, n, MPI_DOUBLE, s->above, 0, ghosts + n, n, MPI_DOUBLE, s->below, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(lower_edge, n, MPI_DOUBLE, s->below, 0, ghosts, n, MPI_DOUBLE, s->above, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  int entry = 0;
  for (int row = 0; row < s->points; row++) {
    double sum = 0;
    for (int end = s->row_starts[row + 1]; entry < end; entry++) {
      sum += s->entries[entry] * operand[s->columns[entry]];
    }
    product[row] = sum;
  }
}

static double arch(int size, int index) {
  double position = (index + 1.0) / (size + 1);
  return position * (1 - position);
}

static double dot(int points, const double *x, const double *y) {
  double sum = 0;
  for (int i = 0; i < points; i++) {
    sum += x[i] * y[i];
  }
  return over_all_ranks(sum, MPI_SUM);
}

/* Sets x to a x + b y. */
static void combine(int points, double *restrict x, double a, double b, const double *restrict y) {
  for (int i = 0; i < points; i++) {
    x[i] = a * x[i] + b * y[i];
  }
}

static void solve(const strip *s, double *solution, int most_iterations) {
  int n = s->size;
  int points = s->points;
  double *direction = s->operand;
  double *residual = zeros(points);
  double *product = zeros(points);
  double spacing = 1.0 / (n + 1);
  for (int i = 0; i < points; i++) {
    residual[i] = 2 * (arch(n, i % n) + arch(n, s->first_line + i / n)) * spacing * spacing;
    direction[i] = residual[i];
  }
  double squared = dot(points, residual, residual);
  double goal = squared * TOLERANCE * TOLERANCE;
  for (int i = 0; i < most_iterations && squared > goal; i++) {
    multiply(s, product);
    double step = squared / dot(points, direction, product);
    combine(points, solution, 1, step, direction);
    combine(points, residual, 1, -step, product);
    double before = squared;
    squared = dot(points, residual, residual);
    combine(points, direction, squared / before, 1, residual);
  }
  free(residual);
  free(product);
}

TWIN(ProgramsSuite, jdouble, conjugateGradient, jint size, jint iterations) {
  strip s = strip_of(size);
  double *solution = zeros(s.points);
  solve(&s, solution, iterations);
  double largest = 0;
  for (int i = 0; i < s.points; i++) {
    double error = fabs(solution[i] - arch(size, i % size) * arch(size, s.first_line + i / size));
    largest = error > largest ? error : largest;
  }
  free(solution);
  free(s.operand);
  free(s.row_starts);
  free(s.columns);
  free(s.entries);
  return over_all_ranks(largest, MPI_MAX);
}
