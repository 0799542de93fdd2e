/** Start-up: how ranks find each other, under a launcher or as threads, and build their engines. */
@NullMarked
package dev.tutti.startup;

import org.jspecify.annotations.NullMarked;
