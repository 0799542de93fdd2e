package dev.tutti.kernels;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/** The best times seen so far, and how their ratios stand against the targets. */
final class Table {
  record Row(String element, Place place, int inputs) {}

  private static final double WIDE_DATA_TARGET = 15;

  private final String subject;
  private final ToDoubleFunction<Place> ordinaryDataTarget;
  private final Map<Row, Double> plain =
      new TreeMap<>(
          Comparator.comparing(Row::element).thenComparing(Row::place).thenComparing(Row::inputs));
  private final Map<Row, Map<Data, Double>> exact = new HashMap<>();

  /** Targets are multiples of a plain sum's time. */
  Table(String subject, ToDoubleFunction<Place> ordinaryDataTarget) {
    this.subject = subject;
    this.ordinaryDataTarget = ordinaryDataTarget;
  }

  void addPlain(Row row, double micros) {
    plain.merge(row, micros, Math::min);
  }

  void addExact(Row row, Data data, double micros) {
    exact.computeIfAbsent(row, _ -> new EnumMap<>(Data.class)).merge(data, micros, Math::min);
  }

  @Override
  public String toString() {
    StringBuilder text =
        new StringBuilder(
            "Time of " + subject + " over that of the best plain sum / target. * marks a miss.\n");
    text.append("type    from    inputs  plain GB/s");
    for (Data data : Data.values()) {
      text.append(String.format("%15s ", data));
    }
    plain.forEach((row, micros) -> text.append('\n').append(line(row, micros)));
    return text.toString();
  }

  private double target(Place place, Data data) {
    boolean ordinary = data == Data.NORMAL || data == Data.SIX_DECADES;
    return ordinary ? ordinaryDataTarget.applyAsDouble(place) : WIDE_DATA_TARGET;
  }

  private String line(Row row, double plainMicros) {
    StringBuilder line = new StringBuilder();
    double rate = row.place().bytes / plainMicros / 1e3;
    line.append(
        String.format(
            Locale.ROOT, "%-8s%-8s%6d%12.1f", row.element(), row.place(), row.inputs(), rate));
    exact
        .getOrDefault(row, Map.of())
        .forEach(
            (data, micros) -> {
              double ratio = micros / plainMicros;
              double target = target(row.place(), data);
              line.append(
                  String.format(
                      Locale.ROOT, "%8.2f / %4.1f%c", ratio, target, ratio > target ? '*' : ' '));
            });
    return line.toString();
  }
}
