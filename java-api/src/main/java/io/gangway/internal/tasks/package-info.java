/** The conversation that runs tasks on other ranks. */
@NullMarked
package io.gangway.internal.tasks;

import org.jspecify.annotations.NullMarked;
