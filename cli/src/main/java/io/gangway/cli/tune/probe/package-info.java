/** The MPI program that times collectives and checks their results. */
@NullMarked
package io.gangway.cli.tune.probe;

import org.jspecify.annotations.NullMarked;
