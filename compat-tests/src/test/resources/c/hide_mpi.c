/* An LD_AUDIT library under which the dynamic linker finds no MPI library. */
#include <stdint.h>
#include <string.h>

unsigned int la_version(unsigned int version) { return version; }

const char *la_objsearch(const char *name, const uintptr_t *cookie, unsigned int flag) {
  (void)cookie;
  (void)flag;
  return strstr(name, "/libmpi") == NULL ? name : NULL;
}
