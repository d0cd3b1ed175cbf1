/** Where a run's time went: by rank, by line of code and by region. */
@NullMarked
package io.gangway.analysis.profile;

import org.jspecify.annotations.NullMarked;
