/** The settings from the builder, the system properties and the environment. */
@NullMarked
package io.gangway.internal.settings;

import org.jspecify.annotations.NullMarked;
