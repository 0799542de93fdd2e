/**
 * What the options of Open MPI's {@code mpirun} mean here. It only turns text into text, and notes
 * each thing that it changes or leaves out. Faulty input throws {@link IllegalArgumentException}.
 */
@NullMarked
package dev.tutti.cli.mpirun;

import org.jspecify.annotations.NullMarked;
