/** Point-to-point messages. */
@NullMarked
package io.gangway.internal.messages;

import org.jspecify.annotations.NullMarked;
