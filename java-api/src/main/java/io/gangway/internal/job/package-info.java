/** Start-up and shutdown, which wire the other layers together. */
@NullMarked
package io.gangway.internal.job;

import org.jspecify.annotations.NullMarked;
