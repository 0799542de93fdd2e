package dev.tutti.transport.dial;

import dev.tutti.os.SocketError;

/** Why one connection came to nothing. The message says what happened, in a few words. */
final class Setback extends Exception {
  private static final long serialVersionUID = 1;

  /** What may be behind it, and how to mend that. */
  enum Kind {
    NO_WAY(
        "If a firewall lies between the hosts, open a range of ports and name it with --tcp-ports."
            + " Choose a network that all hosts share with --tcp-interface."),
    REFUSED("Where a connection is refused, the rank has ended or a firewall rejects its port."),
    WRONG_PROCESS(
        "Where another process answers, the address leads to another host: leave it out with"
            + " --tcp-interface ^SUBNET."),
    HUNG_UP("Where the other end hangs up, the rank is ending or another process has its address."),
    SILENT(
        "Where the other end is silent, the rank is stopped or has no descriptor left (ulimit -n),"
            + " or a proxy took the connection."),
    SHORTAGE("Raise this rank's limit of open files (ulimit -n).");

    private final String remedy;

    Kind(String remedy) {
      this.remedy = remedy;
    }

    String remedy() {
      return remedy;
    }

    /** A peer hangs up on a dial that it took for a stranger's, and descriptors come free. */
    boolean mayPass() {
      return this == HUNG_UP || this == SHORTAGE;
    }
  }

  private final Kind kind;

  Setback(Kind kind, String what) {
    super(what, null, false, false);
    this.kind = kind;
  }

  static Setback of(SocketError error) {
    if (error.isHangUp()) {
      return new Setback(Kind.HUNG_UP, "accepted, and hung up");
    }
    if (error.isRefusal()) {
      return new Setback(Kind.REFUSED, "refused");
    }
    return new Setback(
        error.isShortage() ? Kind.SHORTAGE : Kind.NO_WAY, String.valueOf(error.getMessage()));
  }

  Kind kind() {
    return kind;
  }
}
