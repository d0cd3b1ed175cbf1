/** The gate, the table of open requests, waiting, and the progress engine. */
@NullMarked
package io.gangway.internal.core;

import org.jspecify.annotations.NullMarked;
