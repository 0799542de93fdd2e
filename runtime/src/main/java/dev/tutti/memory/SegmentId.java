package dev.tutti.memory;

/**
 * All that another process of this host needs to map a shared segment.
 *
 * @param nonce a random number that also stands in the segment's first eight bytes
 */
public record SegmentId(long pid, int descriptor, long bytes, long nonce) {
  /** One word of text that {@link #parse} reads back. */
  public String encode() {
    return String.join(
        ":",
        Long.toString(pid),
        Integer.toString(descriptor),
        Long.toString(bytes),
        Long.toString(nonce));
  }

  public static SegmentId parse(String text) {
    String[] fields = text.split(":", -1);
    return new SegmentId(
        Long.parseLong(fields[0]),
        Integer.parseInt(fields[1]),
        Long.parseLong(fields[2]),
        Long.parseLong(fields[3]));
  }
}
