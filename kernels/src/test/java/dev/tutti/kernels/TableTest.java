package dev.tutti.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TableTest {
  @Test
  void dividesBestTimesAndMarksOnlyTheMisses() {
    Table table = new Table("the exact sum", place -> place.target);
    Table.Row row = new Table.Row("DOUBLE", Place.CACHE, 4);
    table.addPlain(row, 10);
    table.addPlain(row, 20);
    table.addExact(row, Data.NORMAL, 90);
    table.addExact(row, Data.NORMAL, 25);
    table.addExact(row, Data.SIX_DECADES, 31);
    table.addExact(row, Data.THIRTY_DECADES, 140);
    assertThat(table.toString().lines().toList().getLast())
        .isEqualToNormalizingWhitespace("DOUBLE CACHE 4 52.4 2.50 / 3.0 3.10 / 3.0* 14.00 / 15.0");
  }
}
