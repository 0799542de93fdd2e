package dev.tutti;

/**
 * The envelope of a message that was received or probed.
 *
 * @param source the sender's rank in the communicator
 * @param bytes the length of the message
 */
public record Status(int source, int tag, long bytes) {}
