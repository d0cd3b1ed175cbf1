/** The library's tool interface, MPI_T. */
@NullMarked
package io.gangway.internal.tools;

import org.jspecify.annotations.NullMarked;
