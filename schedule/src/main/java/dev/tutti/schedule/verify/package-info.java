/**
 * Proves algorithms by running all their ranks on symbols. No rank ever loads this package, and it
 * knows no algorithm by name.
 */
@NullMarked
package dev.tutti.schedule.verify;

import org.jspecify.annotations.NullMarked;
