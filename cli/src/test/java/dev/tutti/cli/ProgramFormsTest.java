package dev.tutti.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.cli.Cli.Result;
import dev.tutti.cli.launch.ClassPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgramFormsTest {
  @TempDir Path folder;
  private Cli cli;

  @BeforeEach
  void prepare() {
    cli = new Cli(folder);
  }

  private static final String PRINT_SIZE =
      "try (var w = dev.tutti.Tutti.join()) { System.out.println(w.size() + %s); }";

  @Test
  void everythingAfterTheProgramBelongsToIt() throws Exception {
    String[] words = {"-np", "--", "--help", "@file", "a b", "$HOME", "", "-jar"};
    String shown = Arrays.toString(words);
    assertThat(cli.run(Scenario.HELLO.with("-n 3", words)).succeeded().lines())
        .containsExactlyInAnyOrder("0/3 " + shown, "1/3 " + shown, "2/3 " + shown);
  }

  @Test
  void aSourceFileMayHaveAPackageSeveralClassesAndSiblingsAndLeavesNothing() throws Exception {
    write("my src/a/b/Sibling.java", "package a.b; class Sibling { static String s = \" x\"; }");
    write("my src/a/Far.java", "package a; public class Far { public static String s = \"y\"; }");
    write(
        "my src/a/b/App.java",
        "package a.b; class First { static String s = \"z\"; }"
            + " public class App { public static void main(String[] args) { %s } }"
                .formatted(PRINT_SIZE.formatted("Sibling.s + a.Far.s + First.s + args[0]")));

    Result result = cli.run("run", "-np", "2", "my src/a/b/App.java", "!").succeeded();

    assertThat(result.lines()).containsExactly("2 xyz!", "2 xyz!");
    assertThat(folder)
        .isDirectoryNotContaining("glob:**/tutti-*")
        .isDirectoryRecursivelyContaining("glob:**.java");
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files).noneMatch(file -> file.toString().endsWith(".class"));
    }
  }

  @Test
  void aSourceFileMayBeCompactOrMisnamedAndUseLibrariesByWildcard() throws Exception {
    buildJar("lib/app.jar");
    write("Short.java", "void main() { App.main(new String[] {\"!\"}); }");
    write("my-job.java", "public class Job { void main() { IO.println(mpi.MPI.class); } }");
    assertThat(cli.run("run", "-np", "1", "-cp", "lib/*", "Short.java").succeeded().lines())
        .containsExactly("1!");
    assertThat(cli.run("run", "-np", "1", "my-job.java").succeeded().lines())
        .containsExactly("class mpi.MPI");
  }

  @Test
  void aCompileErrorIsShownOnceAndExitsWith2() throws Exception {
    write("Bad.java", "class Bad {\n void main() { int i = \"text\"; } }");
    Result result = cli.run("run", "-np", "3", "Bad.java");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).containsOnlyOnce("Bad.java:2: error: incompatible types");
    assertThat(folder).isDirectoryNotContaining("glob:**/tutti-*");
  }

  @Test
  void jarsAndJavaCommandsGetTuttiOnTheirClassPath() throws Exception {
    buildJar("app.jar");
    write("flags", "# a comment\n-Dname=\"a b\" -cp 'app.jar'");
    for (String program :
        List.of(
            "-jar app.jar",
            "java -ea -jar app.jar",
            "java --add-modules java.sql --class-path=app.jar App",
            "java @flags App")) {
      assertThat(cli.run(("run -np 2 " + program + " -np").split(" ", -1)).succeeded().lines())
          .as(program)
          .containsExactly("2-np", "2-np");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run                     | no program was given
          run Main                | cannot tell how to run Main
          run Missing.java        | cannot read the file Missing.java
          run -jar text.jar       | text.jar is not a jar
          run java -Xmx1g         | no main class
          """)
  void aFaultyProgramExitsWith2(String command, String complaint) throws Exception {
    write("text.jar", "text");
    Result result = cli.run(command.split(" ", -1));
    assertThat(result.err()).startsWith("tutti: ").contains(complaint).hasLineCount(1);
    assertThat(result.status()).isEqualTo(2);
  }

  @Test
  void aProgramRunsAloneWithThePrintedClassPathAndOptions() throws Exception {
    buildJar("app.jar");
    List<String> command = new ArrayList<>(List.of(Cli.JAVA));
    command.addAll(List.of(cli.run("java-options").out().strip().split(" ", -1)));
    command.addAll(List.of("-cp", cli.run("classpath").out().strip() + ":app.jar", "App", "!"));
    Result result = cli.runCommand(command.toArray(String[]::new));
    assertThat(result.lines()).containsExactly("1!");
    assertThat(result.err().lines()).allMatch(line -> line.contains("incubator modules"));
  }

  private Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private void buildJar(String name) throws IOException {
    Path source =
        write(
            "build/App.java",
            "public class App { public static void main(String[] args) { %s } }"
                .formatted(PRINT_SIZE.formatted("args[0]")));
    Path jar = folder.resolve(name);
    Files.createDirectories(jar.getParent());
    tool("javac", "-proc:none", "-cp", ClassPath.join(ClassPath.library()), source.toString());
    tool("jar", "cfe", jar.toString(), "App", "-C", source.getParent().toString(), "App.class");
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
