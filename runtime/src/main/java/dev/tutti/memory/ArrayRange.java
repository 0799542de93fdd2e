package dev.tutti.memory;

/** Part of a primitive array, in bytes. Whoever makes one has checked its bounds. */
public record ArrayRange(Object array, long offset, long bytes) {}
