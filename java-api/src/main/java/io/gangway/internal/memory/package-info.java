/** The kinds of memory that a message can live in, and the staging that MPI needs for some. */
@NullMarked
package io.gangway.internal.memory;

import org.jspecify.annotations.NullMarked;
