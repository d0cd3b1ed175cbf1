/** Declares the shim's functions and constants. */
@NullMarked
package io.gangway.bridge;

import org.jspecify.annotations.NullMarked;
