/** What a search ends in: a confirmed gain, and a profile's files. */
@NullMarked
package io.gangway.cli.tune.result;

import org.jspecify.annotations.NullMarked;
