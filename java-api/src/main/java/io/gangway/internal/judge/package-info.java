/**
 * Finds a job's mistakes in what its ranks report. The judge runs in rank 0's process and hears the
 * ranks through sockets, since a rank that is stuck in MPI can send no message. It makes no MPI
 * call, and all its ranks are ranks in the world.
 */
@NullMarked
package io.gangway.internal.judge;

import org.jspecify.annotations.NullMarked;
