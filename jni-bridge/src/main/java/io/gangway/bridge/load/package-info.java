/**
 * Finds the site's MPI library, opens it, and loads the shim for its ABI.
 *
 * <p>Every rank runs this code at start-up in a cold JVM, where the first lambda, stream, regular
 * expression or formatted string costs tens of milliseconds. So this package uses none of them.
 */
@NullMarked
package io.gangway.bridge.load;

import org.jspecify.annotations.NullMarked;
