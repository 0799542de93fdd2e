package dev.tutti.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;

/** Copies one output stream of a rank to an outlet, in whole lines, on a thread of its own. */
final class Forwarder {
  /** What a pipe holds. */
  private static final int READ_BYTES = 64 << 10;

  /** A longer line goes out in pieces, so that a stream with no newline cannot fill the heap. */
  static final int MAX_LINE_BYTES = 64 << 20;

  /** The output of an ended rank is already in its pipe, so a read this slow will bring no more. */
  private static final Duration SILENCE = Duration.ofMillis(500);

  private final InputStream in;
  private final Outlet outlet;
  private final byte[] tag;
  private final Thread thread;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final ByteArrayOutputStream ready = new ByteArrayOutputStream();

  /** A line to drop once, or nothing. */
  private byte[] unwanted;

  private boolean inLongLine;

  /** How often it has started or ended a read: odd while it reads. Only its thread writes this. */
  private volatile long phase;

  /**
   * Starts to copy.
   *
   * @param tag what goes before each line
   * @param unwanted a line, with its newline, whose first occurrence is dropped; or nothing
   */
  Forwarder(InputStream in, Outlet outlet, String tag, String unwanted) {
    this.in = in;
    this.outlet = outlet;
    this.tag = tag.getBytes(UTF_8);
    this.unwanted = unwanted.getBytes(UTF_8);
    this.thread = Thread.ofPlatform().daemon().name("tutti-output").start(this::copy);
  }

  /**
   * Waits until the output of a rank that has ended is out, however slowly that is read. It does
   * not wait for a child of the rank that keeps the pipe open.
   */
  void drain() throws InterruptedException {
    long before = phase;
    while (!thread.join(SILENCE)) {
      long now = phase;
      if (now == before && now % 2 == 1) {
        finish();
        return;
      }
      before = now;
    }
  }

  private void copy() {
    byte[] chunk = new byte[READ_BYTES];
    for (long reads = 0; ; reads++) {
      phase = 2 * reads + 1;
      int length = read(chunk);
      phase = 2 * reads + 2;
      if (length < 0) {
        finish();
        return;
      }
      forward(chunk, length);
    }
  }

  private int read(byte[] chunk) {
    try {
      return in.read(chunk);
    } catch (IOException closed) {
      return -1;
    }
  }

  private synchronized void forward(byte[] chunk, int length) {
    int start = 0;
    for (int i = 0; i < length; i++) {
      if (chunk[i] == '\n') {
        line.write(chunk, start, i + 1 - start);
        release();
        inLongLine = false;
        start = i + 1;
      }
    }
    line.write(chunk, start, length - start);
    if (line.size() >= MAX_LINE_BYTES) {
      release();
      inLongLine = true;
    }
    flush();
  }

  private synchronized void finish() {
    if (line.size() > 0) {
      release();
      flush();
    }
  }

  private void release() {
    byte[] bytes = line.toByteArray();
    line.reset();
    if (Arrays.equals(bytes, unwanted)) {
      unwanted = new byte[0];
      return;
    }
    if (!inLongLine) {
      ready.writeBytes(tag);
    }
    ready.writeBytes(bytes);
  }

  private void flush() {
    outlet.write(this, ready.toByteArray());
    ready.reset();
  }
}
