#include "recipes.h"

#include "overrun_guard.h"

#include <stdlib.h>

#define CHAPTER RequestCalls

typedef struct {
  void *data;
  MPI_Datatype type;
  MPI_Comm comm;
  int count;
  int peer;
  int tag;
  int sends;
  /* A send's mode, or a receive's guard. */
  int way;
} recipe;

SHIM(jlong, recipe, jboolean sends, jlong data, jint count, jlong type, jint peer, jint tag,
     jlong comm, jint way) {
  recipe *made = malloc(sizeof *made);
  if (made == NULL) {
    return -MPI_ERR_NO_MEM;
  }
  *made = (recipe){PTR(data), TYPE(type), COMM(comm), count, peer, tag, sends, way};
  return GW_RECIPE_MARK + (jlong)(intptr_t)made;
}

jlong gw_start(jlong handle) {
  MPI_Request request = REQUEST(handle);
  if (handle < GW_RECIPE_MARK) {
    /* Open MPI may swap a buffered send's request for a new one. */
    return gw_started(MPI_Start(&request), &request);
  }
  const recipe *r = PTR(handle - GW_RECIPE_MARK);
  if (r->sends) {
    return gw_start_send(r->data, r->count, r->type, r->peer, r->tag, r->comm, r->way);
  }
  return gw_started(
      GUARDED(MPI_Irecv, r->way, r->data, r->count, r->type, r->peer, r->tag, r->comm, &request),
      &request);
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
