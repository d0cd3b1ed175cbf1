/** Writes a diagnosis as text, JSON, HTML or a Chrome trace. */
@NullMarked
package io.gangway.analysis.report;

import org.jspecify.annotations.NullMarked;
