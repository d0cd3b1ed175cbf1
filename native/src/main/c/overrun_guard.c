#define _GNU_SOURCE
#include "overrun_guard.h"

#include <string.h>

#define CHAPTER PointToPointCalls

enum {
  KEPT_BITS = 8,
  /* The head of Open MPI's component record, which holds its name in versions 4 and 5. */
  COMPONENT_BYTES = 160
};

/* Recent wrappers of predefined types. Only the holder of the gate uses them. */
static struct {
  MPI_Datatype type;
  MPI_Datatype wrapper;
  int count;
} kept[1U << KEPT_BITS];

SHIM(jboolean, usesOb1) {
  const void *component = gw_symbol("mca_pml_base_selected_component");
  return component != NULL && memmem(component, COMPONENT_BYTES, "ob1", sizeof "ob1") != NULL;
}

/* The whole buffer as one item of extent 0, so that two such items cover it twice. */
static int wrap(int count, MPI_Datatype type, MPI_Datatype *wrapper) {
  MPI_Datatype whole;
  int error = PMPI_Type_contiguous(count, type, &whole);
  if (error == MPI_SUCCESS) {
    error = PMPI_Type_create_resized(whole, 0, 0, wrapper);
    PMPI_Type_free(&whole);
  }
  return error == MPI_SUCCESS ? PMPI_Type_commit(wrapper) : error;
}

int gw_receive_guarded(gw_receive *post, int guard, void *data, int count, MPI_Datatype type,
                       int peer, int tag, MPI_Comm comm, MPI_Request *request) {
  static char nowhere;
  if (count == 0) {
    data = &nowhere;
    count = 1;
    type = MPI_BYTE;
  }
  size_t slot = ((uint32_t)HANDLE(type) + (uint32_t)count) * 0x9E3779B1U >> (32U - KEPT_BITS);
  /* A derived type's handle can come to mean another type, so its wrapper is never reused. */
  if (kept[slot].count != count || kept[slot].type != type || guard == GW_GUARD_DERIVED) {
    MPI_Datatype wrapper;
    int error = wrap(count, type, &wrapper);
    if (error != MPI_SUCCESS) {
      return error;
    }
    if (kept[slot].count != 0) {
      PMPI_Type_free(&kept[slot].wrapper);
    }
    kept[slot].type = type;
    kept[slot].wrapper = wrapper;
    kept[slot].count = count;
  }
  return post(data, 2, kept[slot].wrapper, peer, tag, comm, request);
}
