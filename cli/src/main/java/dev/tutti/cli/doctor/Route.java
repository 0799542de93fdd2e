package dev.tutti.cli.doctor;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The way between two hosts, or within one.
 *
 * @param ranks the two that tried it
 * @param via as the first of them sees it, such as {@code tcp eth0 10.0.0.1 to 10.0.0.2}; null if
 *     the job failed before they had talked
 */
record Route(String from, String to, List<Integer> ranks, @Nullable String via) {}
