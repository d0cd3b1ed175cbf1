/** MPI for Java. Start at {@link io.gangway.Mpi}. */
@NullMarked
package io.gangway;

import org.jspecify.annotations.NullMarked;
