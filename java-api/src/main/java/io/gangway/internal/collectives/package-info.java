/** Collective operations. */
@NullMarked
package io.gangway.internal.collectives;

import org.jspecify.annotations.NullMarked;
