/* What the chapters on MPI_T share. */
#ifndef GANGWAY_TOOLS_H
#define GANGWAY_TOOLS_H

#include "gangway.h"

enum { GW_NUMBERS = 64, GW_NAME_BYTES = 1024, GW_DESCRIPTION_BYTES = 16384 };

/* Where a query leaves its many results. Java zeroes it, and knows this layout. */
typedef struct {
  jlong numbers[GW_NUMBERS];
  char name[GW_NAME_BYTES];
  char description[GW_DESCRIPTION_BYTES];
} gw_reply;

/* The position of a value in a list, which follows a Java enum; past the end if it is not there. */
int gw_position(int value, const int *list, size_t count);
#define POSITION(value, list) gw_position(value, list, sizeof(list) / sizeof((list)[0]))

/* Fills in the first three numbers, which variables and event types have in common. */
void gw_describe(gw_reply *reply, int verbosity, int binding, MPI_T_enum enumeration);

/* The position of a datatype in io.gangway.tuning.ValueType. */
int gw_value_type(MPI_Datatype type);

#endif
