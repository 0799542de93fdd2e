package dev.tutti.cli;

import static java.util.Objects.requireNonNull;

import dev.tutti.bench.Arguments;
import dev.tutti.bench.BenchRank;
import dev.tutti.bench.Benchmark;
import dev.tutti.bench.Invocation;
import dev.tutti.bench.SuiteFlag;
import dev.tutti.cli.launch.BadInputException;
import dev.tutti.cli.launch.LaunchOptions;
import dev.tutti.cli.launch.Launcher;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Stack;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code tutti bench}: checks a request, and starts the ranks that carry it out. */
@Command(
    name = "bench",
    description = "Time a kind of communication, and check its results.",
    sortOptions = false,
    customSynopsis = "tutti bench NAME [OPTIONS]",
    preprocessor = BenchCommand.TakeSuiteFlags.class,
    footer = {
      "",
      "There are 2 ranks by default. The flags of two suites work too:",
      "  OSU         -m [MIN:]MAX  -i CALLS  -x CALLS  -W WINDOW  -f  -c  -T TYPE",
      "  nccl-tests  -b MIN  -e MAX  -f FACTOR  -i STEP  -n CALLS  -w CALLS  -d TYPE",
      "With --format nccl, or beside -b, -e, -w or -f FACTOR, -n and -i are those of",
      "nccl-tests; -np always gives the ranks. -x is OSU's if a number follows it."
    })
final class BenchCommand implements Callable<Integer> {
  private static final int DEFAULT_RANKS = 2;

  /** The benchmark has checked that all ranks' arrays fit, but a root's may be most of them. */
  private static final String UNSHARED_HEAP = "-XX:MaxRAMPercentage=100";

  @Parameters(
      paramLabel = "NAME",
      completionCandidates = Names.class,
      description = "One of: ${COMPLETION-CANDIDATES}.")
  private String name = "";

  @Option(
      names = "--size",
      paramLabel = "SIZES",
      description = "One size (1M), a range that doubles (8:64M), or a list (8,16K,4M).")
  private @Nullable String sizes;

  @Option(
      names = "--format",
      paramLabel = "table|osu|nccl|json",
      description = "A suite's format brings its defaults and its way of timing. Default: table.")
  private @Nullable String format;

  @Option(names = "--json", description = "Short for --format json.")
  private boolean json;

  @Option(
      names = "--buffers",
      paramLabel = "library|arrays",
      description = "Memory from Tutti.allocate, or plain arrays. Default: library.")
  private String buffers = "library";

  @Option(
      names = "--type",
      paramLabel = "TYPE",
      description =
          "byte, short, char, int, long, float16, bfloat16, float or double. Default: double for"
              + " sums, else byte.")
  private @Nullable String type;

  @Mixin private LaunchOptions options = new LaunchOptions();

  @Spec private @Nullable CommandSpec command;

  private List<SuiteFlag> suiteFlags = List.of();

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<String> java = new ArrayList<>(List.of(UNSHARED_HEAP, "-cp"));
    java.add(System.getProperty("java.class.path"));
    java.add(BenchRank.class.getName());
    java.addAll(rankArguments());
    return Launcher.runJava(options, java);
  }

  private List<String> rankArguments() {
    if (json && format != null && !format.equalsIgnoreCase("json")) {
      throw new BadInputException("--json and --format " + format + " ask for two formats");
    }
    String chosen = format != null ? format : json ? "json" : "table";
    if (chosen.equalsIgnoreCase("json") && tagsOutput()) {
      throw new BadInputException("--tag-output would spoil the JSON document; leave one out");
    }
    Invocation invocation =
        new Invocation(
            name,
            chosen,
            buffers,
            Optional.ofNullable(type),
            Optional.ofNullable(sizes),
            suiteFlags);
    try {
      return invocation.rankArguments(options.ranksOr(DEFAULT_RANKS));
    } catch (IllegalArgumentException e) {
      throw new BadInputException(String.valueOf(e.getMessage()));
    }
  }

  private boolean tagsOutput() {
    return requireNonNull(command).commandLine().getParseResult().hasMatchedOption("--tag-output");
  }

  /** Takes the suites' flags off the command line before picocli reads it. */
  static final class TakeSuiteFlags implements IParameterPreprocessor {
    @Override
    @SuppressWarnings("JdkObsolete") // The stack is picocli's.
    public boolean preprocess(
        Stack<String> words,
        CommandSpec command,
        @Nullable ArgSpec unused,
        Map<String, Object> info) {
      Arguments arguments;
      try {
        arguments =
            Arguments.part(words.reversed(), word -> takesValue(command.optionsMap().get(word)));
      } catch (IllegalArgumentException e) {
        throw new ParameterException(command.commandLine(), e.getMessage());
      }
      ((BenchCommand) command.userObject()).suiteFlags = arguments.suiteFlags();
      words.clear();
      words.addAll(arguments.others().reversed());
      return false;
    }

    private static boolean takesValue(@Nullable OptionSpec option) {
      return option != null && option.arity().min() > 0;
    }
  }

  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Benchmark.labels().iterator();
    }
  }
}
