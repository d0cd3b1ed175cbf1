/**
 * The API of Open MPI's Java bindings, on any MPI library. Programs written or compiled for those
 * run unchanged. New code is better served by {@code io.gangway}; {@link mpi.Comm#toCommunicator}
 * and {@link mpi.Comm#of} lead from one to the other.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
