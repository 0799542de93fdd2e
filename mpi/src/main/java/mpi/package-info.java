/**
 * MPI 3.1 with the signatures of Open MPI's Java bindings: a thin face on {@code dev.tutti.team}.
 *
 * <p>A buffer is a primitive array or a {@code java.nio} buffer, in any call. Its data starts at
 * index 0 and may run to its capacity, in native byte order; position, limit and order are ignored,
 * and {@code MPI.slice} gives an offset. A buffer that a rank does not use may be null. The form of
 * a collective that takes one buffer works in place.
 *
 * <p>An error ends the job, unless the communicator has {@link mpi.MPI#ERRORS_RETURN}. A call that
 * has no communicator follows {@link mpi.MPI#COMM_WORLD}.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
