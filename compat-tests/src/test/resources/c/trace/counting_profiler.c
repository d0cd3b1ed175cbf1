/*
 * A profiler that counts and times calls. MPI_Pcontrol and MPI_Finalize print a line for what it
 * has seen since the last one, on the rank that calls MPI_Pcontrol.
 */
#include <stdio.h>
#include <time.h>

#define FUNCTIONS(each)                                                                            \
  each(Cancel) each(Comm_dup) each(Comm_free) each(Comm_get_attr) each(Comm_group) each(Comm_rank) \
      each(Comm_set_errhandler) each(Comm_size) each(Comm_test_inter) each(Improbe) each(Imrecv)   \
          each(Initialized) each(Iprobe) each(Irecv) each(Isend) each(Lookup_name) each(Mprobe)    \
              each(Probe) each(Publish_name) each(Query_thread) each(Recv) each(Reduce_local)      \
                  each(Request_get_status) each(Send) each(Ssend) each(Startall) each(Test)        \
                      each(Testall) each(Testany) each(Testsome) each(Type_commit)                 \
                          each(Type_contiguous) each(Type_dup) each(Type_free)                     \
                              each(Unpublish_name) each(Wait) each(Waitall) each(Waitsome)

#define INDEX(name) name,
#define NAME(name) #name,
enum { FUNCTIONS(INDEX) COUNT };
static const char *const names[] = {FUNCTIONS(NAME)};
static long calls[COUNT];
static double milliseconds;
static int reports;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

/* Each argument is an integer or a pointer in a register of its own, so one prototype serves. */
#define WRAP(name)                                                                 \
  int PMPI_##name(long, long, long, long, long, long, long, long);                 \
  int MPI_##name(long a, long b, long c, long d, long e, long f, long g, long h) { \
    double start = now();                                                          \
    int error = PMPI_##name(a, b, c, d, e, f, g, h);                               \
    calls[name]++;                                                                 \
    milliseconds += now() - start;                                                 \
    return error;                                                                  \
  }
FUNCTIONS(WRAP)

int MPI_Pcontrol(int level, ...) {
  (void)level;
  printf("seen %.0f ", milliseconds);
  for (int i = 0; i < COUNT; i++) {
    if (calls[i] > 0) {
      printf("%s=%ld ", names[i], calls[i]);
    }
    calls[i] = 0;
  }
  milliseconds = 0;
  reports = 1;
  printf("\n");
  return fflush(stdout);
}

int PMPI_Finalize(void);

int MPI_Finalize(void) {
  if (reports) {
    MPI_Pcontrol(0);
  }
  return PMPI_Finalize();
}
