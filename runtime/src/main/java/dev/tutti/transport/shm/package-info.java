/**
 * Shared memory between the ranks of one host. Frames travel in rings on a {@code Board} that all
 * of them map. Long messages stay in the sender's shared heap, and the receiver reads them there.
 */
@NullMarked
package dev.tutti.transport.shm;

import org.jspecify.annotations.NullMarked;
