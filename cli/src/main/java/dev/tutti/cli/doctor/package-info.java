/**
 * {@code tutti doctor}: a small job whose ranks describe their hosts and try their routes, and what
 * the launcher's side makes of that. It holds no copy of the rules that choose a route.
 */
@NullMarked
package dev.tutti.cli.doctor;

import org.jspecify.annotations.NullMarked;
