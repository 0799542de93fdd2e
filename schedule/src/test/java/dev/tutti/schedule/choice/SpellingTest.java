package dev.tutti.schedule.choice;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingTest {
  private static final List<String> KNOWN =
      List.of("ring", "bruck", "reduce", "allreduce", "recursive-doubling", "TUTTI_SUM");

  @ParameterizedTest
  @CsvSource({
    "rnig, ring",
    "rin, ring",
    "RING, ring",
    "brook,",
    "brucks, bruck",
    "alreduce, allreduce",
    "reduse, reduce",
    "recursive, recursive-doubling",
    "tutti_sun, TUTTI_SUM",
    "tree,",
    "r,",
    "'',"
  })
  void suggestsOnlyANameThatIsClose(String typed, String meant) {
    assertThat(Spelling.nearest(typed, KNOWN)).isEqualTo(Optional.ofNullable(meant));
  }
}
