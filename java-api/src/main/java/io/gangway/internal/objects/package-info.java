/** Objects, arrays and text whose receiver learns their size from the message. */
@NullMarked
package io.gangway.internal.objects;

import org.jspecify.annotations.NullMarked;
