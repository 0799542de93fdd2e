package dev.tutti.schedule.choice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.schedule.Algorithm;
import dev.tutti.schedule.Blocks;
import dev.tutti.schedule.Call;
import dev.tutti.schedule.Collective;
import dev.tutti.schedule.Layout;
import dev.tutti.schedule.Order;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Schedule;
import dev.tutti.schedule.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Counts, from the default schedules for exact sums, what crosses each host's link. */
class LinkTrafficTest {
  private static final int HOSTS = 4;

  /** A long vector that every layout here cuts evenly. */
  private static final long LONG = 7 * 5 * 3 * HOSTS * 1024;

  private static final int ROOT = 3;

  /** What passes one host's link, in elements and in messages. */
  private static final class Link {
    long out;
    long in;
    int sent;
    int received;
  }

  static Stream<Named<Layout>> layouts() {
    return Stream.of(
        Named.of("blocks", layout(0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3)),
        Named.of("round-robin", layout(0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3)),
        Named.of("uneven", layout(0, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3)),
        Named.of("one full host", layout(0, 0, 1, 0, 0, 2, 0, 0, 3, 0)));
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void aLongAllreducePutsTheLeastPossibleOnEveryLink(Layout layout) {
    for (Link link : links(Collective.ALLREDUCE, layout, LONG)) {
      assertThat(link.out).isEqualTo(2 * LONG * (HOSTS - 1) / HOSTS).isEqualTo(link.in);
    }
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void aLongReduceLeavesEachOtherHostOnce(Layout layout) {
    List<Link> links = links(Collective.REDUCE, layout, LONG);
    assertThat(links.remove(layout.hostOf(ROOT)).in).isEqualTo(2 * LONG * (HOSTS - 1) / HOSTS);
    assertThat(links).allSatisfy(link -> assertThat(link.out).isEqualTo(LONG));
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void aLongBroadcastEntersEachHostOnceAndLeavesNoneMoreThanOnce(Layout layout) {
    List<Link> links = links(Collective.BROADCAST, layout, LONG);
    for (int host = 0; host < HOSTS; host++) {
      assertThat(links.get(host).in).isEqualTo(host == layout.hostOf(ROOT) ? 0 : LONG);
      assertThat(links.get(host).out).isLessThanOrEqualTo(LONG);
    }
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void eachBlockOfAnotherHostCrossesALinkOnce(Layout layout) {
    for (long block : new long[] {1, LONG}) {
      List<Link> gathered = links(Collective.ALLGATHER, layout, block);
      List<Link> scattered = links(Collective.REDUCE_SCATTER, layout, block);
      for (int host = 0; host < HOSTS; host++) {
        long foreign = (layout.size() - layout.ranksOn(host)) * block;
        assertThat(gathered.get(host).in).isEqualTo(foreign);
        assertThat(scattered.get(host).out).isEqualTo(foreign);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void shortDataTakesAtMostOneMessageForEachOtherHost(Layout layout) {
    for (Collective collective :
        List.of(
            Collective.BARRIER,
            Collective.BROADCAST,
            Collective.REDUCE,
            Collective.ALLREDUCE,
            Collective.GATHER,
            Collective.SCATTER,
            Collective.ALLGATHER)) {
      for (Link link : links(collective, layout, 1)) {
        assertThat(Math.max(link.sent, link.received)).as("%s", collective).isBetween(1, HOSTS - 1);
      }
    }
    List<Link> links = links(Collective.ALLTOALL, layout, 1);
    for (int host = 0; host < HOSTS; host++) {
      assertThat(links.get(host).received).isEqualTo(layout.ranksOn(host) * (HOSTS - 1));
    }
  }

  @Test
  void aShortAllreduceOnManyHostsTakesLogarithmicallyManyMessages() {
    Layout layout = Layout.of(IntStream.range(0, 300).map(rank -> rank % 100).toArray());
    // log 64 exchanges, and the result for a host that sat out.
    assertThat(links(Collective.ALLREDUCE, layout, 1))
        .allSatisfy(link -> assertThat(link.sent).isBetween(1, 7));
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void partialsGoToTheNextHostFirstAndOnlyFromHostsWithSeveralRanks(Layout layout) {
    for (int rank = 0; rank < layout.size(); rank++) {
      int host = layout.hostOf(rank);
      Schedule schedule = schedule(Collective.ALLREDUCE, layout, rank, LONG);
      Step.Send first =
          sends(schedule).stream()
              .filter(send -> layout.hostOf(send.peer()) != host)
              .findFirst()
              .orElseThrow();
      assertThat(layout.hostOf(first.peer())).isEqualTo((host + 1) % HOSTS);
      assertThat(schedule.isPartial(first.from())).isEqualTo(layout.ranksOn(host) > 1);
    }
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void aLocalPeerGetsItsWholeSliceOfTheInputInOneMessage(Layout layout) {
    int host = layout.hostOf(ROOT);
    assertThat(sends(schedule(Collective.ALLREDUCE, layout, ROOT, LONG)))
        .filteredOn(send -> send.from().buffer() == Region.INPUT)
        .extracting(Step.Send::peer)
        .doesNotHaveDuplicates()
        .hasSize(layout.ranksOn(host) - 1)
        .allMatch(peer -> layout.hostOf(peer) == host);
  }

  private static List<Link> links(Collective collective, Layout layout, long count) {
    List<Link> links = new ArrayList<>(Stream.generate(Link::new).limit(layout.hosts()).toList());
    for (int rank = 0; rank < layout.size(); rank++) {
      for (Step.Send send : sends(schedule(collective, layout, rank, count))) {
        if (layout.hostOf(rank) != layout.hostOf(send.peer())) {
          Link from = links.get(layout.hostOf(rank));
          Link to = links.get(layout.hostOf(send.peer()));
          from.out += send.from().count();
          from.sent++;
          to.in += send.from().count();
          to.received++;
        }
      }
    }
    return links;
  }

  private static Schedule schedule(Collective collective, Layout layout, int rank, long count) {
    Order order = collective.reduces() ? Order.ROUNDED_ONCE : Order.ANY;
    Algorithm algorithm =
        Rules.DEFAULT.choose(new Situation(collective, layout, true, count * Double.BYTES, order));
    Blocks blocks = Blocks.packed(count);
    int root = collective.rooted() ? ROOT : 0;
    return algorithm.schedule(new Call(collective, rank, layout, root, blocks, blocks));
  }

  private static List<Step.Send> sends(Schedule schedule) {
    return schedule.rounds().stream()
        .flatMap(List::stream)
        .filter(Step.Send.class::isInstance)
        .map(Step.Send.class::cast)
        .toList();
  }

  private static Layout layout(int... hostOfRank) {
    return Layout.of(hostOfRank);
  }
}
