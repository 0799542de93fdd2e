/**
 * The launcher: it turns a command line into ranks on this host, introduces them to each other,
 * forwards their output and ends them together. It knows nothing of the commands that call it.
 */
@NullMarked
package dev.tutti.cli.launch;

import org.jspecify.annotations.NullMarked;
