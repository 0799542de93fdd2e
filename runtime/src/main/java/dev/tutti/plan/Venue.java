package dev.tutti.plan;

import dev.tutti.engine.Group;
import dev.tutti.schedule.Layout;

/**
 * Where a communicator's collectives run.
 *
 * @param sharedMemory whether the ranks of one host talk through shared memory
 */
public record Venue(Group group, Layout layout, boolean sharedMemory) {}
