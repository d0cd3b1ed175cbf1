// A stand-in for a shim. With RECENT, it calls a function that came with glibc 2.25.
#include <unistd.h>

static char byte;
char *relocated = &byte;

int JNI_OnLoad(void) {
#ifdef RECENT
  return getentropy(relocated, 1);
#else
  return getpid();
#endif
}
