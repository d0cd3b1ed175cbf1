/**
 * Checks one rank's use of MPI. It finds the mistakes that concern only this rank's buffers, and
 * tells the judge all else.
 */
@NullMarked
package io.gangway.internal.verify;

import org.jspecify.annotations.NullMarked;
