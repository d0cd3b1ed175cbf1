/**
 * The API of MPJ Express 0.44 and mpiJava 1.2. A buffer is an array, and offsets and displacements
 * count its elements.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
