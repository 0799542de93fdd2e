package dev.tutti.startup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.TuttiException;
import dev.tutti.TuttiException.Reason;
import dev.tutti.settings.Settings;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * All that {@code tutti run} and its ranks say to each other.
 *
 * <p>A rank finds its {@link Seat} in a variable. For each request it opens a connection to the
 * Unix-domain socket of the launcher, or of its agent on that host, which closes the connection
 * once it has dealt with the request.
 *
 * <pre>
 * variable  RANK:SIZE:SPANS-HOSTS:WANTS-ACCOUNT:SOCKET-PATH
 * request   'J' rank:int pid:long card:text     reply  'C' secret:32 bytes count:int card:text...
 *                                                  or  'R' why:text
 *           'A' status:int cause:text           no reply
 *           'T' rank:int account:text           no reply
 * text      length:int, then as many bytes of UTF-8
 * </pre>
 */
public final class LauncherProtocol {
  private static final byte JOIN = 'J';
  private static final byte ABORT = 'A';
  private static final byte ACCOUNT = 'T';
  private static final byte CARDS = 'C';
  private static final byte REFUSAL = 'R';

  /** A rank's place in its job, and where its launcher listens. */
  public record Seat(int rank, int size, boolean spansHosts, boolean wantsAccount, Path socket) {
    /** The value of {@link Settings#LAUNCHER_VARIABLE}. */
    public String encode() {
      return rank + ":" + size + ":" + spansHosts + ":" + wantsAccount + ":" + socket;
    }

    static Seat parse(String text) {
      String[] fields = text.split(":", 5);
      try {
        return new Seat(
            Integer.parseInt(fields[0]),
            Integer.parseInt(fields[1]),
            Boolean.parseBoolean(fields[2]),
            Boolean.parseBoolean(fields[3]),
            Path.of(fields[4]));
      } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
        throw new TuttiException(
            Reason.SETTING,
            Settings.LAUNCHER_VARIABLE + " is \"" + text + "\", but only tutti run may set it");
      }
    }
  }

  /** What a rank may ask. */
  public sealed interface Request {}

  /** Asks for the cards of all ranks. The process id tells a rank from a child of one. */
  public record Join(int rank, long pid, String card) implements Request {}

  /** Asks for the job to end with an exit status. */
  public record Abort(int status, String cause) implements Request {}

  /** Hands in a rank's part of the report. */
  public record Account(int rank, String text) implements Request {}

  /**
   * The answer to a join.
   *
   * @param secret random, and known only to the job's ranks
   * @param cards everyone's, by rank
   */
  @SuppressWarnings("ArrayRecordComponent") // It is handed on, and never compared.
  public record Roster(byte[] secret, List<String> cards) {
    public static final int SECRET_BYTES = 32;
  }

  private final DataInputStream in;
  private final DataOutputStream out;

  /** Either end of one connection, which the caller closes. */
  public LauncherProtocol(SocketChannel channel) {
    in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel)));
    out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
  }

  /** Returns once all ranks have asked, and throws {@link TuttiException} if it is refused. */
  Roster ask(Join join) throws IOException {
    out.writeByte(JOIN);
    out.writeInt(join.rank());
    out.writeLong(join.pid());
    writeText(join.card());
    out.flush();
    if (in.readByte() == REFUSAL) {
      throw new TuttiException(Reason.STATE, readText());
    }
    byte[] secret = new byte[Roster.SECRET_BYTES];
    in.readFully(secret);
    List<String> cards = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      cards.add(readText());
    }
    return new Roster(secret, cards);
  }

  /** Returns once the launcher knows, so that it hears of the abort before it sees the exit. */
  void ask(Abort abort) throws IOException {
    tell(ABORT, abort.status(), abort.cause());
  }

  /** Returns once the launcher has the account. */
  void ask(Account account) throws IOException {
    tell(ACCOUNT, account.rank(), account.text());
  }

  private void tell(byte kind, int number, String text) throws IOException {
    out.writeByte(kind);
    out.writeInt(number);
    writeText(text);
    out.flush();
    in.readAllBytes();
  }

  public Request readRequest() throws IOException {
    byte kind = in.readByte();
    return switch (kind) {
      case JOIN -> new Join(in.readInt(), in.readLong(), readText());
      case ABORT -> new Abort(in.readInt(), readText());
      case ACCOUNT -> new Account(in.readInt(), readText());
      default -> throw new IOException("unknown request " + kind);
    };
  }

  /** Answers a join. */
  public void admit(Roster roster) throws IOException {
    out.writeByte(CARDS);
    out.write(roster.secret());
    out.writeInt(roster.cards().size());
    for (String card : roster.cards()) {
      writeText(card);
    }
    out.flush();
  }

  /** Answers a join with an error. */
  public void refuse(String why) throws IOException {
    out.writeByte(REFUSAL);
    writeText(why);
    out.flush();
  }

  private void writeText(String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private String readText() throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return new String(bytes, UTF_8);
  }
}
