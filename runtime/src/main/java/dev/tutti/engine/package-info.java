/**
 * One rank's progress engine: message matching, waiting, and the rule of who may drive it. It sees
 * transports only through their interface, and knows nothing of communicators or algorithms.
 */
@NullMarked
package dev.tutti.engine;

import org.jspecify.annotations.NullMarked;
