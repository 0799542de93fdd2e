package dev.tutti.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;

/** The end of what a launch agent has printed. It is shown only if it may explain a failure. */
final class LastWords extends OutputStream {
  /** Enough for ssh's longest complaint, or a stack trace. */
  private static final int KEPT_BYTES = 4096;

  private final byte[] ring = new byte[KEPT_BYTES];
  private long written;

  @Override
  public synchronized void write(int value) {
    ring[(int) (written++ % KEPT_BYTES)] = (byte) value;
  }

  /** Each line indented, after a line break; or nothing. */
  synchronized String quoted() {
    byte[] kept = new byte[(int) Math.min(written, KEPT_BYTES)];
    for (int i = 0; i < kept.length; i++) {
      kept[i] = ring[(int) ((written - kept.length + i) % KEPT_BYTES)];
    }
    String text = new String(kept, UTF_8).strip();
    return text.isEmpty() ? "" : "\n" + text.indent(2).stripTrailing();
  }
}
