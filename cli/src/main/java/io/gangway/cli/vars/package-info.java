/** {@code gangway vars}: the library's variables, as tables and as JSON. */
@NullMarked
package io.gangway.cli.vars;

import org.jspecify.annotations.NullMarked;
