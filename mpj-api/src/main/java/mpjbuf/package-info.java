/** As much of MPJ Express's buffers as packing needs. */
@NullMarked
package mpjbuf;

import org.jspecify.annotations.NullMarked;
