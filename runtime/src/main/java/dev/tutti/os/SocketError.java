package dev.tutti.os;

import java.io.IOException;

/** A socket call that failed. The message is the C library's text for the error. */
public final class SocketError extends IOException {
  private static final long serialVersionUID = 1;

  private static final int ENOMEM = 12;
  private static final int EACCES = 13;
  private static final int ENFILE = 23;
  private static final int EMFILE = 24;
  private static final int EPIPE = 32;
  private static final int EAFNOSUPPORT = 97;
  private static final int EADDRINUSE = 98;
  private static final int ECONNRESET = 104;
  private static final int ENOBUFS = 105;
  private static final int ECONNREFUSED = 111;

  private final int errno;

  SocketError(int errno) {
    super(Libc.describe(errno));
    this.errno = errno;
  }

  /** The end of a stream, which counts as a reset. */
  static SocketError closed() {
    return new SocketError(ECONNRESET);
  }

  /** Whether descriptors or the kernel's memory ran out. */
  public boolean isShortage() {
    return errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM;
  }

  public boolean isHangUp() {
    return errno == ECONNRESET || errno == EPIPE;
  }

  public boolean isRefusal() {
    return errno == ECONNREFUSED;
  }

  /** Whether the port is in use or privileged, so that another may do. */
  public boolean isPortTaken() {
    return errno == EADDRINUSE || errno == EACCES;
  }

  public boolean isFamilyMissing() {
    return errno == EAFNOSUPPORT;
  }
}
