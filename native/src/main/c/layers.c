/* Which messaging layer Open MPI has chosen. MPI_T would tell, but starting it slows every job. */
#define _GNU_SOURCE
#include "gangway.h"

#include <string.h>

#define CHAPTER LayerCalls

/* The head of Open MPI's component record, which holds only names and versions in 4 and 5. */
enum { COMPONENT_BYTES = 160 };

/* A layer for fault tolerance adds to the name of the one that it wraps, so a part must match. */
static int is_named(const void *component, const char *name) {
  return component != NULL && memmem(component, COMPONENT_BYTES, name, strlen(name)) != NULL;
}

static int uses(const char *layer) {
  const void *component = gw_symbol("mca_pml_base_selected_component");
  if (is_named(component, "monitoring")) {
    /* That layer takes the place of the chosen one, and keeps a copy of its record. */
    component = gw_symbol("pml_selected_component");
    return component == NULL ? strcmp(layer, "ob1") == 0 : is_named(component, layer);
  }
  return is_named(component, layer);
}

SHIM(jboolean, usesOb1) { return uses("ob1"); }

SHIM(jboolean, usesUcx) { return uses("ucx"); }
