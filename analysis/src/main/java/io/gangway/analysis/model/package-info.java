/** The event model that both readers fill: tables of rows, with no object per event. */
@NullMarked
package io.gangway.analysis.model;

import org.jspecify.annotations.NullMarked;
