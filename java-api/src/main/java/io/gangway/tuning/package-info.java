/**
 * The MPI library's tool interface, MPI_T: its control variables, performance variables, categories
 * and events, and Gangway's own counters. Start at {@link io.gangway.tuning.Tuning#open}.
 */
@NullMarked
package io.gangway.tuning;

import org.jspecify.annotations.NullMarked;
