/** Memory segments and their layouts as MPI's data and datatypes, for JDK 22 and later. */
@NullMarked
package io.gangway.foreign;

import org.jspecify.annotations.NullMarked;
