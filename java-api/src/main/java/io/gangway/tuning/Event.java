package io.gangway.tuning;

import java.util.List;

/**
 * One occurrence of an {@link EventType}.
 *
 * @param source the name of the part of the library that raised it
 * @param seconds when, by that source's clock ({@code MPI_T_event_get_timestamp})
 * @param elements its data ({@code MPI_T_event_read})
 */
public record Event(String source, double seconds, List<Value> elements) {}
