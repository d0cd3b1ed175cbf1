/* Starts MVAPICH2 in the way that Mvapich2Init.java has chosen. */
#define _GNU_SOURCE
#include "gangway.h"

#include <dirent.h>
#include <sched.h>
#include <stdlib.h>

#define CHAPTER JobCalls

/* MPI_T writes only a copy of the default level, so this sets the variable itself. */
static int init(const char *level_name, int level) {
  const char **default_level = gw_symbol("MPIR_CVAR_DEFAULT_THREAD_LEVEL");
  if (level_name == NULL || default_level == NULL) {
    return MPI_Init_thread(NULL, NULL, level, &level);
  }
  const char *own = *default_level;
  *default_level = level_name;
  int error = MPI_Init(NULL, NULL);
  *default_level = own;
  return error;
}

static void bind_every_thread(const cpu_set_t *cores) {
  enum { DECIMAL = 10 };
  DIR *threads = opendir("/proc/self/task");
  if (threads == NULL) {
    return;
  }
  /* The entries . and .. give 0, which stands for this thread. */
  for (struct dirent *entry = readdir(threads); entry != NULL; entry = readdir(threads)) {
    sched_setaffinity((pid_t)strtol(entry->d_name, NULL, DECIMAL), sizeof *cores, cores);
  }
  closedir(threads);
}

SHIM(jint, initMvapich2, jlong levelName, jint level, jboolean unbinds) {
  cpu_set_t cores;
  int known = sched_getaffinity(0, sizeof cores, &cores) == 0;
  int error = init(PTR(levelName), level);
  if (unbinds && known) {
    bind_every_thread(&cores);
  }
  return error;
}
