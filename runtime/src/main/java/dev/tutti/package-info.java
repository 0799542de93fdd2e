/**
 * Tutti's API. Start at {@link dev.tutti.Tutti} and {@link dev.tutti.Communicator}. The packages
 * below this one are not public, and may change in any release.
 */
@NullMarked
package dev.tutti;

import org.jspecify.annotations.NullMarked;
