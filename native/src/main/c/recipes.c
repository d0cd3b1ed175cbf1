#include "recipes.h"

#include <stdlib.h>

#define CHAPTER RequestCalls

typedef struct {
  void *data;
  MPI_Datatype type;
  MPI_Comm comm;
  int count;
  int peer;
  int tag;
  int mode;
} recipe;

SHIM(jlong, recipe, jlong data, jint count, jlong type, jint peer, jint tag, jlong comm,
     jint mode) {
  recipe *made = malloc(sizeof *made);
  if (made == NULL) {
    return -MPI_ERR_NO_MEM;
  }
  *made = (recipe){PTR(data), TYPE(type), COMM(comm), count, peer, tag, mode};
  return GW_RECIPE_MARK + (jlong)(intptr_t)made;
}

jlong gw_start(jlong handle) {
  if (handle >= GW_RECIPE_MARK) {
    const recipe *r = PTR(handle - GW_RECIPE_MARK);
    return gw_start_send(r->data, r->count, r->type, r->peer, r->tag, r->comm, r->mode);
  }
  /* Open MPI may swap a buffered send's request for a new one. */
  MPI_Request request = REQUEST(handle);
  return gw_started(MPI_Start(&request), &request);
}

SHIM(jlong, start, jlong handle) { return gw_start(handle); }

/* MPI_Startall may choose any order, and does not tell which have started when one fails. */
SHIM(void, startAll, jint count, jlong handles) {
  jlong *list = PTR(handles);
  for (int i = 0; i < count; i++) {
    list[i] = list[i] == 0 ? 0 : gw_start(list[i]);
    if (list[i] < 0) {
      return;
    }
  }
}

SHIM(jint, free, jlong handle) {
  if (handle >= GW_RECIPE_MARK) {
    free(PTR(handle - GW_RECIPE_MARK));
    return MPI_SUCCESS;
  }
  MPI_Request request = REQUEST(handle);
  return MPI_Request_free(&request);
}
