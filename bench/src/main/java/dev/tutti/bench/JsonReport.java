package dev.tutti.bench;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintStream;
import java.util.List;

/** The table's figures as one JSON document, written only once it is whole. */
record JsonReport(Experiment experiment, boolean exactSums, Census census, PrintStream out)
    implements Report {
  @Override
  public void begin() {}

  @Override
  public void add(Row row) {}

  @Override
  public void end(List<Row> rows) {
    ObjectNode document =
        JsonNodeFactory.instance
            .objectNode()
            .put("benchmark", experiment.benchmark().label())
            .put("ranks", experiment.ranks())
            .put("hosts", census.hosts())
            .put("type", Names.of(experiment.type()))
            .put("buffers", Names.of(experiment.buffers()))
            .put("sum", exactSums ? "exact" : "fast");
    ArrayNode array = document.putArray("rows");
    rows.forEach(row -> describe(row, array.addObject()));
    rows.getLast().fault().ifPresent(fault -> document.put("error", fault));
    out.println(document.toPrettyString());
  }

  private void describe(Row row, ObjectNode node) {
    Timing timing = row.timing();
    node.put("bytes", row.load().bytes());
    row.algorithm().ifPresent(algorithm -> node.put("algorithm", algorithm));
    node.put("median_us", timing.micros() / experiment.messagesPerCall())
        .put("spread", timing.spread())
        .put("gb_per_s", timing.gigabytesPerSecond(experiment.bytesPerCall(row.load())))
        .put("batches", timing.samples())
        .put("calls_per_batch", timing.calls())
        .put("wrong", row.wrong());
  }
}
