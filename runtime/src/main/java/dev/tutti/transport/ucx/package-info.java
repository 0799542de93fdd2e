/**
 * The network of UCX, which brings InfiniBand and RoCE, through the tagged messages of {@code
 * libucp}. Requests are tested and not called back, and UCX sees no address outside the shared
 * heap, which is never moved or unmapped.
 */
@NullMarked
package dev.tutti.transport.ucx;

import org.jspecify.annotations.NullMarked;
