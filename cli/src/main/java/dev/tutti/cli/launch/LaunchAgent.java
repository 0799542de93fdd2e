package dev.tutti.cli.launch;

import dev.tutti.cli.hosts.HostName;
import dev.tutti.os.Host;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The command that runs another on a host, as {@code ssh HOST COMMAND} does.
 *
 * @param chosen the user's, as a shell would read it; if absent, {@code ssh}
 */
record LaunchAgent(Optional<String> chosen) {
  /**
   * Nobody could answer a prompt, a terminal would garble the protocol, and a dead link must not
   * hold the job for ever. The user's options come first, and ssh keeps the first of each.
   */
  private static final List<String> SSH_OPTIONS =
      List.of(
          "-oBatchMode=yes", "-oRequestTTY=no", "-oConnectTimeout=20", "-oServerAliveInterval=15");

  LaunchAgent {
    if (chosen.isPresent() && chosen.get().isBlank()) {
      throw new BadInputException("--launch-agent needs a command, such as ssh");
    }
  }

  /** How this machine is called in a job, whichever way the user spelt it. */
  static HostName thisMachine() {
    String name = Host.name();
    return new HostName("", HostName.isName(name) ? name : "localhost");
  }

  /**
   * The name that the job uses for a host. A user's own agent may lead anywhere, even from {@code
   * localhost}, as a forwarded port does.
   */
  HostName canonical(HostName host) throws IOException {
    boolean here = host.is(Host.name()) || (chosen.isEmpty() && host.isOwnAddress());
    return here ? thisMachine() : host;
  }

  /** Whether a host, by its canonical name, is another machine. */
  boolean isNeededFor(HostName host) {
    return !host.equals(thisMachine());
  }

  /**
   * Starts a shell on a host, which reads its commands from the process's standard input. So
   * nothing has to be quoted for the login shell there, or shows on a command line.
   *
   * <p>In a session of its own it has no terminal to prompt on, and hears of Ctrl-C only from us.
   * It gets SIGTERM when the calling thread ends.
   */
  Process openShell(HostName host) throws IOException {
    List<String> command = new ArrayList<>(List.of(UtilLinux.find("setsid")));
    command.addAll(List.of(UtilLinux.find("setpriv"), "--pdeathsig", "TERM"));
    command.addAll(List.of("/bin/sh", "-c", "exec " + text() + " \"$@\"", "sh"));
    if (text().matches("(\\S*/)?ssh(\\s.*)?")) {
      command.addAll(SSH_OPTIONS);
    }
    command.addAll(List.of(host.toString(), "/bin/sh"));
    return new ProcessBuilder(command).start();
  }

  String text() {
    return chosen.orElse("ssh").strip();
  }
}
