/** Reads trace folders and PERUSE text logs. */
@NullMarked
package io.gangway.analysis.read;

import org.jspecify.annotations.NullMarked;
