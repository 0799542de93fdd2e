package dev.tutti.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tutti.cli.launch.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code tutti} command. */
@Command(
    name = "tutti",
    description = "Message passing and collectives for the JVM.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    subcommands = {
      RunCommand.class,
      BenchCommand.class,
      DoctorCommand.class,
      ClasspathCommand.class,
      JavaOptionsCommand.class,
      AlgorithmsCommand.class
    })
public final class Main {
  private Main() {}

  /** Exits with 0 when done, 1 if a job or a check failed, and 2 on bad usage or input. */
  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    CommandLine tutti =
        new CommandLine(new Main())
            .setExpandAtFiles(false)
            .setParameterExceptionHandler(Main::reportUsage)
            .setExecutionExceptionHandler(Main::reportFailure);
    requireNonNull(tutti.getSubcommands().get("run")).setStopAtPositional(true);
    return tutti;
  }

  private static int reportUsage(ParameterException e, String[] arguments) {
    CommandLine command = e.getCommandLine();
    PrintWriter err = command.getErr();
    err.println("tutti: " + e.getMessage());
    UnmatchedArgumentException.printSuggestions(e, err);
    err.println("See " + command.getCommandSpec().qualifiedName() + " --help");
    return ExitCode.USAGE;
  }

  private static int reportFailure(Exception e, CommandLine command, ParseResult parsed)
      throws Exception {
    if (!(e instanceof BadInputException || e instanceof IOException)) {
      throw e;
    }
    command.getErr().println("tutti: " + e.getMessage());
    return e instanceof BadInputException ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() throws IOException {
      try (InputStream in = requireNonNull(Main.class.getResourceAsStream("version.txt"))) {
        return new String[] {new String(in.readAllBytes(), UTF_8).strip()};
      }
    }
  }
}
