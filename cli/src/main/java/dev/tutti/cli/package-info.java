/** The commands of {@code tutti}, one class each. They parse, call other modules, and print. */
@NullMarked
package dev.tutti.cli;

import org.jspecify.annotations.NullMarked;
