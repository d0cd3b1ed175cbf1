#include "overrun_guard.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define CHAPTER PointToPointCalls

enum {
  KEPT_BITS = 10,
  /* Buffers that begin in one window of addresses are equally far from their spill room. */
  WINDOW_BYTES = 64 << 20,
  /* Keeps a buffer from ever touching its spill room, which would make the two contiguous. */
  GAP_BYTES = 64,
  MOST_PAIRED_ITEMS = 1 << 16,
  WIDEST_PREDEFINED_BYTES = 32,
  SPILL_BYTES = GAP_BYTES + WINDOW_BYTES + MOST_PAIRED_ITEMS * WIDEST_PREDEFINED_BYTES
};

static const char NAME[] = "Gangway's overrun guard";

/* Takes the excess of long messages. Nothing else touches it, so it costs no memory. */
static char *spill;

/* How many bytes may follow a buffer that is not paired. */
static int excess = 1;

SHIM(void, widenGuard) { excess = INT_MAX; }

/* Recent wrappers. Only the holder of the gate uses them. */
typedef struct {
  MPI_Datatype type;
  MPI_Datatype wrapper;
  uintptr_t window;
  int count;
} kept_wrapper;
static kept_wrapper kept[1U << KEPT_BITS];

/* The buffer as one item, so wide that a second lies in the spill room. It unpacks fastest. */
static int as_pair(int count, MPI_Datatype type, MPI_Aint distance, MPI_Datatype *wrapper) {
  MPI_Datatype whole;
  int error = PMPI_Type_contiguous(count, type, &whole);
  if (error == MPI_SUCCESS) {
    error = PMPI_Type_create_resized(whole, 0, distance, wrapper);
    PMPI_Type_free(&whole);
  }
  return error;
}

/* The buffer and some bytes of the spill room, where a second buffer might not fit or not do. */
static int with_excess(int count, MPI_Datatype type, MPI_Aint distance, MPI_Datatype *wrapper) {
  return PMPI_Type_create_struct(2, (int[]){count, excess}, (MPI_Aint[]){0, distance},
                                 (MPI_Datatype[]){type, MPI_BYTE}, wrapper);
}

static int renew(kept_wrapper *slot, int paired, int count, MPI_Datatype type, uintptr_t window) {
  if (spill == NULL) {
    spill = malloc((size_t)SPILL_BYTES + (size_t)excess);
  }
  if (spill == NULL) {
    return MPI_ERR_NO_MEM;
  }
  MPI_Aint distance = (MPI_Aint)((uintptr_t)spill + GAP_BYTES - window * WINDOW_BYTES);
  MPI_Datatype wrapper;
  int error = (paired ? as_pair : with_excess)(count, type, distance, &wrapper);
  if (error == MPI_SUCCESS) {
    error = PMPI_Type_commit(&wrapper);
  }
  if (error == MPI_SUCCESS) {
    PMPI_Type_set_name(wrapper, NAME);
    if (slot->count != 0) {
      PMPI_Type_free(&slot->wrapper);
    }
    *slot = (kept_wrapper){type, wrapper, window, count};
  }
  return error;
}

int gw_receive_guarded(gw_receive *post, int guard, void *data, int count, MPI_Datatype type,
                       int peer, int tag, MPI_Comm comm, MPI_Request *request) {
  static char nowhere;
  if (count == 0) {
    data = &nowhere;
    count = 1;
    type = MPI_BYTE;
    guard = GW_GUARD_PREDEFINED;
  }
  uintptr_t window = (uintptr_t)data / WINDOW_BYTES;
  uint32_t key = (uint32_t)HANDLE(type) + (uint32_t)count + (uint32_t)window * 0x10001U;
  kept_wrapper *slot = &kept[key * 0x9E3779B1U >> (32U - KEPT_BITS)];
  int derived = guard == GW_GUARD_DERIVED;
  int paired = !derived && excess == 1 && count <= MOST_PAIRED_ITEMS;
  /* A derived type's handle can come to mean another type, so its wrapper is never reused. */
  if (slot->count != count || slot->type != type || slot->window != window || derived) {
    int error = renew(slot, paired, count, type, window);
    if (error != MPI_SUCCESS) {
      return error;
    }
  }
  return post(data, paired ? 2 : 1, slot->wrapper, peer, tag, comm, request);
}

int64_t gw_unguarded_bytes(int count, MPI_Datatype type) {
  int item = 0;
  int length = 0;
  char name[MPI_MAX_OBJECT_NAME] = "";
  PMPI_Type_size(type, &item);
  PMPI_Type_get_name(type, name, &length);
  if (item <= 0 || strcmp(name, NAME) != 0) {
    return item > 0 ? (int64_t)count * item : 0;
  }
  return count == 2 ? item : item - excess;
}
