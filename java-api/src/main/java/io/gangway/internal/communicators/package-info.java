/** Communicators and groups, and the calls that make them. */
@NullMarked
package io.gangway.internal.communicators;

import org.jspecify.annotations.NullMarked;
