package dev.tutti.cli.doctor;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All that the doctor has found. The components are the keys of {@code --json}. */
public record Diagnosis(
    List<HostFacts> hosts, List<Route> routes, List<String> advice, @Nullable String failure) {
  /**
   * Puts the findings of all ranks together.
   *
   * @param warnings the job's own, of slow routes
   * @param launchFailure the launcher's cause, which says less than a rank's
   */
  static Diagnosis of(
      List<Finding> findings, List<String> warnings, @Nullable String launchFailure) {
    Map<String, HostFacts> facts = new HashMap<>();
    SortedMap<Integer, String> hostOfRank = new TreeMap<>();
    Map<List<Integer>, String> reached = new HashMap<>();
    List<String> causes = new ArrayList<>();
    for (Finding finding : findings) {
      switch (finding) {
        case Finding.Facts(HostFacts host) -> facts.putIfAbsent(host.name(), host);
        case Finding.Joined(int rank, String host) -> hostOfRank.put(rank, host);
        case Finding.Reached(int rank, int peer, String via) ->
            reached.put(List.of(rank, peer), via);
        case Finding.Failed(String cause) -> causes.add(cause);
      }
    }
    Map<String, List<Integer>> ranksOfHost = new LinkedHashMap<>();
    hostOfRank.forEach(
        (rank, host) -> ranksOfHost.computeIfAbsent(host, _ -> new ArrayList<>()).add(rank));
    List<String> order = List.copyOf(ranksOfHost.keySet());
    List<HostFacts> hosts = new ArrayList<>(facts.values());
    hosts.sort(
        Comparator.comparingInt((HostFacts host) -> order.indexOf(host.name()))
            .thenComparing(HostFacts::name));

    List<Route> routes = routes(ranksOfHost, reached);
    List<String> advice = new ArrayList<>(warnings);
    advice.addAll(Advice.on(hosts, routes));
    return new Diagnosis(
        hosts, routes, advice, causes.isEmpty() ? launchFailure : causes.getFirst());
  }

  public String json() throws JsonProcessingException {
    ObjectMapper mapper =
        new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);
    return mapper.writerWithDefaultPrettyPrinter().writeValueAsString(this) + "\n";
  }

  public String text() {
    return Page.of(this);
  }

  /** Each different way within each host, and then each pair of hosts. */
  private static List<Route> routes(
      Map<String, List<Integer>> ranksOfHost, Map<List<Integer>, String> reached) {
    List<Route> within = new ArrayList<>();
    List<Route> between = new ArrayList<>();
    ranksOfHost.forEach(
        (host, ranks) -> {
          for (int peer : ranks.subList(1, ranks.size())) {
            List<Integer> pair = List.of(ranks.getFirst(), peer);
            String via = reached.get(pair);
            if (within.stream()
                .noneMatch(
                    route -> route.from().equals(host) && Objects.equals(route.via(), via))) {
              within.add(new Route(host, host, pair, via));
            }
          }
          ranksOfHost.forEach(
              (other, others) -> {
                List<Integer> pair = List.of(ranks.getFirst(), others.getFirst());
                if (ranks.getFirst() < others.getFirst()) {
                  between.add(new Route(host, other, pair, reached.get(pair)));
                }
              });
        });
    within.addAll(between);
    return within;
  }
}
