/** Errors and notices for the user. The lowest layer. */
@NullMarked
package io.gangway.internal.report;

import org.jspecify.annotations.NullMarked;
