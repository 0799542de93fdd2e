package dev.tutti.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** A program given as source. It is compiled once, with the files beside it that it uses. */
final class SourceFile extends SimpleJavaFileObject {
  private final Path file;
  private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();

  private SourceFile(Path file) {
    super(file.toUri(), Kind.SOURCE);
    this.file = file;
  }

  /** The same program, with a class in the folder as its main class. */
  static Program compile(Path file, Program program, Path classFolder) throws IOException {
    SourceFile source = new SourceFile(file);
    List<String> options = new ArrayList<>();
    options.addAll(List.of("-g", "-proc:none", "-Xprefer:source"));
    options.addAll(List.of("--add-modules", "jdk.incubator.vector"));
    options.addAll(List.of("-cp", program.fullClassPath()));
    options.addAll(List.of("-d", Files.createDirectories(classFolder).toString()));
    if (program.jvmFlags().contains("--enable-preview")) {
      options.addAll(List.of("--enable-preview", "--source", "" + Runtime.version().feature()));
    }
    String main = source.compile(options);
    return new Program(
        program.jvmFlags(),
        Optional.of(classFolder),
        program.classPath(),
        main,
        program.arguments());
  }

  private String compile(List<String> options) throws IOException {
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    try (StandardJavaFileManager files = compiler.getStandardFileManager(found, null, UTF_8)) {
      // The package says where other sources lie, and javac must know that before it starts.
      CompilationUnitTree unit = task(files, found, options).parse().iterator().next();
      requireNoErrors(found);
      String packageName = unit.getPackageName() == null ? "" : unit.getPackageName().toString();
      options.addAll(List.of("-sourcepath", sourceRoot(packageName).toString()));
      boolean _ = task(files, found, options).call();
      requireNoErrors(found);
      return (packageName.isEmpty() ? "" : packageName + ".") + mainClass(unit);
    }
  }

  private JavacTask task(
      StandardJavaFileManager files,
      DiagnosticCollector<JavaFileObject> found,
      List<String> options) {
    return (JavacTask) compiler.getTask(null, files, found, options, null, List.of(this));
  }

  private void requireNoErrors(DiagnosticCollector<JavaFileObject> found) {
    List<String> errors =
        found.getDiagnostics().stream()
            .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
            .map(Object::toString)
            .toList();
    if (!errors.isEmpty()) {
      throw new BadInputException(file + " does not compile\n" + String.join("\n", errors));
    }
  }

  private Path sourceRoot(String packageName) {
    Path folder = file.toAbsolutePath().normalize().resolveSibling("");
    Path packagePath = Path.of(packageName.replace('.', '/'));
    return folder.endsWith(packagePath)
        ? folder.resolve("../".repeat(packagePath.getNameCount())).normalize()
        : folder;
  }

  /** A class that declares {@code main}, for choice the one named as the file, else the first. */
  private String mainClass(CompilationUnitTree unit) {
    String stem = String.valueOf(file.getFileName()).replaceFirst("\\.java$", "");
    List<ClassTree> classes = new ArrayList<>();
    for (var declaration : unit.getTypeDecls()) {
      if (declaration instanceof ClassTree type) {
        classes.add(type);
      }
    }
    return classes.stream()
        .min(
            Comparator.comparing((ClassTree type) -> !declaresMain(type))
                .thenComparing(type -> !type.getSimpleName().contentEquals(stem)))
        .orElseThrow(() -> new BadInputException(file + " declares no class"))
        .getSimpleName()
        .toString();
  }

  private static boolean declaresMain(ClassTree type) {
    return type.getMembers().stream()
        .anyMatch(m -> m instanceof MethodTree method && method.getName().contentEquals("main"));
  }

  @Override
  public String getName() {
    return file.toString();
  }

  @Override
  public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }

  /** As under {@code java Main.java}, a public class need not be named as its file. */
  @Override
  public boolean isNameCompatible(String simpleName, Kind kind) {
    return kind == Kind.SOURCE && !simpleName.endsWith("-info");
  }
}
