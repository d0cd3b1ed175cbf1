/* Cartesian, graph and distributed-graph topologies. */
#include "gangway.h"

#define CHAPTER TopologyCalls

/* Java passes 0 for a graph without weights. */
static int *weights_at(jlong address) { return address == 0 ? MPI_UNWEIGHTED : PTR(address); }

SHIM(jint, kind, jlong comm, jlong kind) { return MPI_Topo_test(COMM(comm), PTR(kind)); }

SHIM(jint, balance, jint ranks, jint count, jlong dimensions) {
  return MPI_Dims_create(ranks, count, PTR(dimensions));
}

SHIM(jint, createCartesian, jlong comm, jint count, jlong dimensions, jlong periodic,
     jboolean reorder, jlong result) {
  return MPI_Cart_create(COMM(comm), count, PTR(dimensions), PTR(periodic), reorder, PTR(result));
}

SHIM(jint, mapCartesian, jlong comm, jint count, jlong dimensions, jlong periodic, jlong rank) {
  return MPI_Cart_map(COMM(comm), count, PTR(dimensions), PTR(periodic), PTR(rank));
}

SHIM(jint, subgrid, jlong comm, jlong keep, jlong result) {
  return MPI_Cart_sub(COMM(comm), PTR(keep), PTR(result));
}

SHIM(jint, cartesianSize, jlong comm, jlong count) {
  return MPI_Cartdim_get(COMM(comm), PTR(count));
}

SHIM(jint, cartesian, jlong comm, jint count, jlong dimensions, jlong periodic, jlong coordinates) {
  return MPI_Cart_get(COMM(comm), count, PTR(dimensions), PTR(periodic), PTR(coordinates));
}

SHIM(jint, createGraph, jlong comm, jint nodes, jlong index, jlong edges, jboolean reorder,
     jlong result) {
  return MPI_Graph_create(COMM(comm), nodes, PTR(index), PTR(edges), reorder, PTR(result));
}

SHIM(jint, mapGraph, jlong comm, jint nodes, jlong index, jlong edges, jlong rank) {
  return MPI_Graph_map(COMM(comm), nodes, PTR(index), PTR(edges), PTR(rank));
}

SHIM(jint, graphSize, jlong comm, jlong nodes, jlong edges) {
  return MPI_Graphdims_get(COMM(comm), PTR(nodes), PTR(edges));
}

SHIM(jint, graph, jlong comm, jint nodeCount, jint edgeCount, jlong index, jlong edges) {
  return MPI_Graph_get(COMM(comm), nodeCount, edgeCount, PTR(index), PTR(edges));
}

SHIM(jint, createAdjacent, jlong comm, jint in, jlong sources, jlong sourceWeights, jint out,
     jlong destinations, jlong destinationWeights, jlong info, jboolean reorder, jlong result) {
  return MPI_Dist_graph_create_adjacent(COMM(comm), in, PTR(sources), weights_at(sourceWeights),
                                        out, PTR(destinations), weights_at(destinationWeights),
                                        INFO(info), reorder, PTR(result));
}

SHIM(jint, createFromEdges, jlong comm, jint count, jlong sources, jlong degrees,
     jlong destinations, jlong weights, jlong info, jboolean reorder, jlong result) {
  return MPI_Dist_graph_create(COMM(comm), count, PTR(sources), PTR(degrees), PTR(destinations),
                               weights_at(weights), INFO(info), reorder, PTR(result));
}

SHIM(jint, degrees, jlong comm, jlong in, jlong out, jlong weighted) {
  return MPI_Dist_graph_neighbors_count(COMM(comm), PTR(in), PTR(out), PTR(weighted));
}

SHIM(jint, neighbors, jlong comm, jint in, jlong sources, jlong sourceWeights, jint out,
     jlong destinations, jlong destinationWeights) {
  return MPI_Dist_graph_neighbors(COMM(comm), in, PTR(sources), weights_at(sourceWeights), out,
                                  PTR(destinations), weights_at(destinationWeights));
}
