/**
 * What the engine asks of a way to move bytes between two ranks. Nothing here blocks, and only the
 * thread that owns the engine calls it.
 */
@NullMarked
package dev.tutti.transport;

import org.jspecify.annotations.NullMarked;
