/** Text files whose lines the ranks share out, or write together. */
@NullMarked
package io.gangway.internal.text;

import org.jspecify.annotations.NullMarked;
