/**
 * The kernels that combine elements. They work on addresses, and know nothing of ranks. {@code
 * Reductions} gives each built-in reduction a scalar kernel, which defines its bits, and {@code
 * Provider} finds a faster one for long vectors. {@code PartialSums} encodes sums that are not
 * rounded yet.
 */
@NullMarked
package dev.tutti.arithmetic;

import org.jspecify.annotations.NullMarked;
