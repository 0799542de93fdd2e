/**
 * Runs schedules: compiles one to a flat plan, caches the plan, and interprets it on the engine
 * without allocating. It knows no algorithm by name.
 */
@NullMarked
package dev.tutti.plan;

import org.jspecify.annotations.NullMarked;
