/*
 * Preloaded, this says when a UCX worker is driven by a thread other than the one that made it, and
 * whether it was made for that. With SPY_CAPS_LEVEL set, MPI starts at SERIALIZED at most.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_WORKERS = 16, MODE_SINGLE = 0 };

/* The head of ucp_worker_params_t. */
typedef struct {
  uint64_t fields;
  int thread_mode;
} parameters;

static struct {
  void *worker;
  pthread_t maker;
  int mode;
  int reported;
} seen[MOST_WORKERS];
static int workers;

static void *in_ucx(const char *name) { return dlsym(dlopen("libucp.so.0", RTLD_LAZY), name); }

int ucp_worker_create(void *context, const parameters *given, void **worker) {
  __typeof__(ucp_worker_create) *create = in_ucx("ucp_worker_create");
  int status = create(context, given, worker);
  if (status == 0 && workers < MOST_WORKERS) {
    seen[workers].worker = *worker;
    seen[workers].maker = pthread_self();
    seen[workers++].mode = given->thread_mode;
    fputs("spy: a worker is made\n", stderr);
  }
  return status;
}

unsigned ucp_worker_progress(void *worker) {
  static __typeof__(ucp_worker_progress) *progress;
  if (progress == NULL) {
    progress = in_ucx("ucp_worker_progress");
  }
  for (int i = 0; i < workers; i++) {
    if (seen[i].worker == worker && !pthread_equal(seen[i].maker, pthread_self()) &&
        !seen[i].reported) {
      seen[i].reported = 1;
      fprintf(stderr, "spy: a second thread drives a worker for %s\n",
              seen[i].mode == MODE_SINGLE ? "one thread" : "several threads");
    }
  }
  return progress(worker);
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
  int capped = getenv("SPY_CAPS_LEVEL") != NULL && required > MPI_THREAD_SERIALIZED;
  return PMPI_Init_thread(argc, argv, capped ? MPI_THREAD_SERIALIZED : required, provided);
}
