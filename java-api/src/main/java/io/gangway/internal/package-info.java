/** The runtime under the API: the gate, settings, errors and counters. */
@NullMarked
package io.gangway.internal;

import org.jspecify.annotations.NullMarked;
