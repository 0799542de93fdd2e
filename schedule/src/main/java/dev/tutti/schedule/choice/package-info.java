/** The rules that choose an algorithm, from facts that every rank of the call knows. */
@NullMarked
package dev.tutti.schedule.choice;

import org.jspecify.annotations.NullMarked;
