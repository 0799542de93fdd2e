/** The settings: one table that the flags, the variables and the reference page all come from. */
@NullMarked
package dev.tutti.settings;

import org.jspecify.annotations.NullMarked;
