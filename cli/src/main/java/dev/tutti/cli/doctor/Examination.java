package dev.tutti.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.cli.launch.BadInputException;
import dev.tutti.cli.launch.LaunchOptions;
import dev.tutti.cli.launch.Launcher;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the doctor's job, and sorts what it prints. */
public final class Examination {
  private static final String LAUNCHER = "tutti: ";
  private static final String WARNING = LAUNCHER + "warning: ";
  private static final int BAD_INPUT = 2;

  private final LaunchOptions options;
  private final PrintStream rest;
  private final List<Finding> findings = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  private Examination(LaunchOptions options, PrintStream rest) {
    this.options = options;
    this.rest = rest;
  }

  /**
   * Examines the hosts that some options name.
   *
   * @param rest gets whatever else the job prints, such as UCX's log
   */
  public static Diagnosis run(LaunchOptions options, PrintStream rest)
      throws IOException, InterruptedException {
    Examination examination = new Examination(options, rest);
    String failure = examination.launch(List.of());
    if (examination.has(Finding.Failed.class) && !examination.has(Finding.Joined.class)) {
      // A rank that cannot start ends the job, perhaps before slower hosts have said anything.
      String _ = examination.launch(List.of(DoctorRank.FACTS_ONLY));
    }
    return Diagnosis.of(examination.findings, examination.warnings, failure);
  }

  /** Returns the launcher's cause if the job failed. */
  private @Nullable String launch(List<String> arguments) throws IOException, InterruptedException {
    List<String> java = new ArrayList<>(List.of("-cp"));
    java.addAll(List.of(System.getProperty("java.class.path"), DoctorRank.class.getName()));
    java.addAll(arguments);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status = Launcher.runJava(options, java, out, err);
    for (String line : out.toString(UTF_8).lines().toList()) {
      Finding.parse(line).ifPresentOrElse(findings::add, () -> rest.println(line));
    }
    // The launcher's cause comes last, and may have several lines.
    String said = "\n" + err.toString(UTF_8);
    int cause = status == 0 ? -1 : said.lastIndexOf("\n" + LAUNCHER);
    (cause < 0 ? said : said.substring(0, cause)).strip().lines().forEach(this::hear);
    if (status == 0) {
      return null;
    }
    String failure =
        cause < 0
            ? "the job ended with status " + status
            : said.substring(cause + 1 + LAUNCHER.length()).strip();
    if (status == BAD_INPUT) {
      throw new BadInputException(failure);
    }
    return failure;
  }

  private void hear(String line) {
    int at = line.indexOf(WARNING);
    if (at < 0) {
      rest.println(line);
    } else {
      warnings.add(line.substring(at + WARNING.length()));
    }
  }

  private boolean has(Class<? extends Finding> kind) {
    return findings.stream().anyMatch(kind::isInstance);
  }
}
