/**
 * Memory: the shared heap that library buffers come from, and one view of every kind of buffer that
 * users pass. Only {@link dev.tutti.memory.Raw} touches memory by address.
 */
@NullMarked
package dev.tutti.memory;

import org.jspecify.annotations.NullMarked;
