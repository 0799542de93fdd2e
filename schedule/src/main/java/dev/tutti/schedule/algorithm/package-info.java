/**
 * The algorithms, one short file each, and the {@link dev.tutti.schedule.algorithm.Catalog} that
 * lists them. Costs are given for P ranks, H hosts and n elements.
 */
@NullMarked
package dev.tutti.schedule.algorithm;

import org.jspecify.annotations.NullMarked;
