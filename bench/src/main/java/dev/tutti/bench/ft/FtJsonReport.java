package dev.tutti.bench.ft;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tutti.bench.Census;
import java.io.PrintStream;

/** A run as one JSON document, written only once it is whole. Checksums keep all their bits. */
record FtJsonReport(Census census, PrintStream out) implements FtReport {
  @Override
  public void end(Outcome outcome) {
    Problem problem = outcome.problem();
    ObjectNode document =
        JsonNodeFactory.instance.objectNode().put("benchmark", "ft").put("class", problem.name());
    document.putArray("grid").add(problem.nx).add(problem.ny).add(problem.nz);
    document
        .put("ranks", census.members().size())
        .put("hosts", census.hosts())
        .put("seconds", outcome.seconds())
        .put("alltoall_seconds", outcome.exchanges().getAverage())
        .put("mop_per_s", outcome.millionOperationsPerSecond())
        .put("verified", outcome.fault().isEmpty());
    ArrayNode checksums = document.putArray("checksums");
    for (Checksum checksum : outcome.checksums()) {
      checksums.addObject().put("real", checksum.real()).put("imaginary", checksum.imaginary());
    }
    outcome.fault().ifPresent(fault -> document.put("error", fault));
    out.println(document.toPrettyString());
  }
}
