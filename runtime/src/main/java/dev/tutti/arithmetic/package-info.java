/** The kernels that combine elements. They work on addresses, and know nothing of ranks. */
@NullMarked
package dev.tutti.arithmetic;

import org.jspecify.annotations.NullMarked;
