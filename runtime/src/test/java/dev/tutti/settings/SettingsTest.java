package dev.tutti.settings;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tutti.TuttiException;
import dev.tutti.TuttiException.Reason;
import dev.tutti.os.Host;
import dev.tutti.schedule.choice.Rules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  @Test
  void unsetEmptyAndForeignVariablesGiveTheDefaults() {
    Settings defaults = Settings.of(Map.of());
    assertThat(defaults.exactSums()).isTrue();
    assertThat(defaults.rules()).isEqualTo(Rules.DEFAULT);
    assertThat(defaults.transports()).isEqualTo(Transports.AUTO);
    assertThat(defaults.sharedHeapBytes()).isEqualTo(Math.min(Host.memory() / 2, 32L << 30));
    assertThat(Settings.of(Map.of("TUTTI_SUM", "", "SUM", "x", "TUTTI_LAUNCHER", "y")))
        .isEqualTo(defaults);
  }

  @Test
  void sumsAndAlgorithmsAreRead() {
    Settings settings =
        Settings.of(Map.of("TUTTI_SUM", "fast", "TUTTI_ALGORITHM", "allreduce=direct"));
    assertThat(settings.exactSums()).isFalse();
    assertThat(settings.rules().forced().values())
        .singleElement()
        .matches(a -> a.collective().label().equals("allreduce") && a.name().equals("direct"));
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "1000, 1000", "2K, 2048", "3m, 3145728", "5G, 5368709120"})
  void sizesArePowersOf1024(String text, long bytes) {
    assertThat(Settings.of(Map.of("TUTTI_SHARED_HEAP", text)).sharedHeapBytes()).isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TUTTI_ALGORITM    | allreduce=direct     | did you mean "TUTTI_ALGORITHM"?
          TUTTI_COLOUR      | red                  | TUTTI_SUM, TUTTI_ALGORITHM
          TUTTI_SUM         | exatc                | did you mean "exact"?
          TUTTI_ALGORITHM   | allreduce=dirct      | did you mean "direct"?
          TUTTI_TRANSPORT   | smh                  | did you mean "shm"?
          TUTTI_TRANSPORT   | shm,auto             | The choices are: shm, tcp, ucx
          TUTTI_SHARED_HEAP | 1.5G                 | K, M or G
          TUTTI_SHARED_HEAP | -1                   | not a size
          TUTTI_SHARED_HEAP | 4097G                | the limit is 4096G
          TUTTI_SHARED_HEAP | 17179869184G         | too large
          TUTTI_SHARED_HEAP | 99999999999999999999 | too large
          """)
  void aMistakeNamesTheVariableAndTheRemedy(String name, String value, String remedy) {
    assertThatExceptionOfType(TuttiException.class)
        .isThrownBy(() -> Settings.of(Map.of(name, value)))
        .withMessageContainingAll(name, remedy)
        .matches(e -> e.reason() == Reason.SETTING);
  }

  @Test
  void theReferencePageHoldsExactlyTheTable() throws IOException {
    String table =
        "| Flag | Variable | Values | Default | Meaning |\n|---|---|---|---|---|\n"
            + Arrays.stream(Setting.values()).map(SettingsTest::row).collect(joining());
    assertThat(Files.readString(Path.of("../docs/settings.md"))).contains("\n\n" + table + "\n");
  }

  private static String row(Setting setting) {
    return "| `%s` | `%s` | `%s` | `%s` | %s |\n"
        .formatted(
            setting.flag(),
            setting.variable(),
            setting.type().replace("|", "\\|"),
            setting.defaultValue(),
            setting.help());
  }
}
