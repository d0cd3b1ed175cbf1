/* Reads what Linux counts for one thread, for a trace's samples. */
#include "recording.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define CHAPTER UsageCalls

/* Fields of stat, counted from the one after the thread's name. */
enum { MINOR_FAULTS = 7, MAJOR_FAULTS = 9, KERNEL_TICKS = 12, FIELDS };

/* The unit of times in stat: USER_HZ is 100 on every architecture in use. */
static const int64_t TICK_NANOS = 10000000;

static int schedstat_of(jlong files) { return (int32_t)((uint64_t)files >> 32U); }

static int stat_of(jlong files) { return (int32_t)files; }

SHIM(jlong, open) {
  return (jlong)gw_pair(open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC),
                        open("/proc/thread-self/stat", O_RDONLY | O_CLOEXEC));
}

SHIM(void, close, jlong files) {
  if (schedstat_of(files) >= 0) {
    close(schedstat_of(files));
  }
  if (stat_of(files) >= 0) {
    close(stat_of(files));
  }
}

/* Reads the numbers after the name in brackets, or all if there is none. Other words count as 0. */
static int read_fields(int file, int64_t fields[FIELDS]) {
  char line[1024];
  ssize_t length = file < 0 ? 0 : pread(file, line, sizeof line - 1, 0);
  if (length <= 0) {
    return 0;
  }
  line[length] = '\0';
  const char *bracket = strrchr(line, ')');
  const char *at = bracket == NULL ? line : bracket + 1;
  for (int field = 0; field < FIELDS; field++) {
    at += *at == ' ';
    for (fields[field] = 0; *at >= '0' && *at <= '9'; at++) {
      fields[field] = fields[field] * 10 + (*at - '0');
    }
    at += strcspn(at, " ");
  }
  return 1;
}

SHIM(void, read, jlong files, jlongArray usage) {
  int64_t times[FIELDS];
  int64_t counts[FIELDS];
  jlong words[] = {-1, -1, -1, 0};
  if (read_fields(schedstat_of(files), times)) {
    words[0] = times[0];
    words[1] = times[1];
  }
  if (read_fields(stat_of(files), counts)) {
    words[2] = counts[KERNEL_TICKS] * TICK_NANOS;
    words[3] = (jlong)gw_pair((int32_t)counts[MAJOR_FAULTS], (int32_t)counts[MINOR_FAULTS]);
  }
  (*env)->SetLongArrayRegion(env, usage, 0, sizeof words / sizeof *words, words);
}
