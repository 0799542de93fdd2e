package dev.tutti.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Consumer;

/** Copies one output stream of a rank in whole lines, on a thread of its own. */
final class Forwarder {
  /** What a pipe holds. */
  private static final int READ_BYTES = 64 << 10;

  /** A longer line goes out in pieces, so that a stream with no newline cannot fill the heap. */
  static final int MAX_LINE_BYTES = 64 << 20;

  /** The output of an ended rank is already in its pipe, so a read this slow will bring no more. */
  private static final Duration SILENCE = Duration.ofMillis(500);

  private final WatchedInput in;
  private final Consumer<byte[]> outlet;
  private final byte[] tag;
  private final Thread thread;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final ByteArrayOutputStream ready = new ByteArrayOutputStream();

  /** A line to drop once, or nothing. */
  private byte[] unwanted;

  private boolean inLongLine;

  /**
   * Starts to copy.
   *
   * @param tag what goes before each line
   * @param unwanted a line, with its newline, whose first occurrence is dropped; or nothing
   */
  Forwarder(InputStream in, Consumer<byte[]> outlet, String tag, String unwanted) {
    this.in = new WatchedInput(in);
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
    if (!in.awaitReader(thread, SILENCE)) {
      finish();
    }
  }

  private void copy() {
    byte[] chunk = new byte[READ_BYTES];
    for (int length = read(chunk); length >= 0; length = read(chunk)) {
      forward(chunk, length);
    }
    finish();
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
    if (ready.size() > 0) {
      outlet.accept(ready.toByteArray());
      ready.reset();
    }
  }
}
