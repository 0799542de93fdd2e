/**
 * Collective algorithms as data: what a call is, and the steps that one rank takes for it. Nothing
 * here does I/O, starts a thread, or knows of transports and element types.
 */
@NullMarked
package dev.tutti.schedule;

import org.jspecify.annotations.NullMarked;
