/** JMH benchmarks of the arithmetic kernels, on one thread. Nothing depends on this package. */
@NullMarked
package dev.tutti.kernels;

import org.jspecify.annotations.NullMarked;
