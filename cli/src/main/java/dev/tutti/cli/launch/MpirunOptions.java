package dev.tutti.cli.launch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The flags that command lines written for Open MPI and Hydra bring along: a picocli mixin. */
final class MpirunOptions {
  @Option(
      names = {"--mca", "-mca", "--gmca"},
      arity = "2",
      paramLabel = "KEY VALUE",
      hideParamSyntax = true,
      description = "One of Open MPI's parameters. A line says what it was translated to.")
  List<String> mca = new ArrayList<>();

  @Option(
      names = {"-genv", "-env"},
      hidden = true,
      parameterConsumer = TakeVariable.class)
  List<String> exports = new ArrayList<>();

  @Option(
      names = {"-wdir", "--wdir", "-wd"},
      hidden = true)
  @Nullable Path folder;

  @Option(names = "-iface", hidden = true)
  @Nullable String tcpInterface;

  @Option(names = "-bind-to", hidden = true)
  @Nullable String bindTo;

  @Option(names = "-oversubscribe", hidden = true)
  boolean oversubscribe;

  @Option(
      names = {"-tag-output", "-prepend-rank", "-l"},
      hidden = true)
  boolean tagOutput;

  @Option(
      names = {"--report-bindings", "-report-bindings", "--display-map"},
      hidden = true)
  boolean reportBindings;

  /** Root needs no leave here. */
  @Option(
      names = {"--allow-run-as-root", "-allow-run-as-root"},
      hidden = true)
  boolean allowRoot;

  @Option(names = "--use-hwthread-cpus", hidden = true)
  boolean countThreads;

  @Option(
      names = {"--prefix", "-prefix"},
      hidden = true)
  @Nullable String prefix;

  /** Hydra takes both {@code -genv NAME VALUE} and {@code -genv NAME=VALUE}. */
  static final class TakeVariable implements IParameterConsumer {
    @Override
    @SuppressWarnings("JdkObsolete") // The stack is picocli's.
    public void consumeParameters(Stack<String> words, ArgSpec option, CommandSpec command) {
      String first = words.isEmpty() ? "" : words.pop();
      if (!first.contains("=") && words.isEmpty()) {
        throw new ParameterException(command.commandLine(), "-genv takes a name and a value");
      }
      List<String> exports = option.getValue();
      exports.add(first.contains("=") ? first : first + "=" + words.pop());
    }
  }
}
