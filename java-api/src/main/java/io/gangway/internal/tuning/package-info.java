/** Applies tuning settings as MPI starts. */
@NullMarked
package io.gangway.internal.tuning;

import org.jspecify.annotations.NullMarked;
