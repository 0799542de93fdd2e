package dev.tutti.transport.dial;

import static dev.tutti.transport.dial.Wire.site;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a rank puts on its card, and the order in which its peers try that. No socket is opened. */
class AddressesTest {
  private static final String[] HERE = {
    "docker0 172.17.0.1/16", "eth0 10.0.0.1/24", "eth1 10.1.0.1/24", "eth1 fd00::1/64"
  };
  private static final String[] THERE = {
    "br-5a 172.18.0.1/16",
    "docker0 172.17.0.1/16",
    "eno1 192.168.7.2/24 1000",
    "eth0 fe80::2/64",
    "eth0 169.254.0.2/16",
    "eth0 10.0.0.2/24 1000",
    "eth1 fd00::2/64 100000",
    "eth1 10.1.0.2/24 100000",
    "eth2 10.0.0.3/24 down"
  };

  @Test
  void sharedSubnetsComeFirstByTheirSpeedAndBridgesLast() throws IOException {
    assertThat(ranked(site("auto", HERE), site("auto", THERE)))
        .containsExactly("10.1.0.2", "fd00::2", "10.0.0.2", "192.168.7.2", "172.18.0.1");
  }

  @Test
  void aPeerInTheSameNamespaceIsReachedOnLoopbackOnly() throws IOException {
    assertThat(ranked(site("eth0", HERE), site("eth0", HERE))).containsExactly("127.0.0.1");
  }

  @Test
  void machinesFromOneSnapshotStillFindEachOther() throws IOException {
    Site here = site("auto", HERE);
    Site clone =
        new Site(here.namespace(), site("", "eth0 10.0.0.2/24").addresses(), here.choice());
    assertThat(ranked(here, clone)).containsExactly("127.0.0.1", "10.0.0.2");
  }

  @Test
  void aChoiceBindsBothEnds() throws IOException {
    assertThat(ranked(site("eth0", HERE), site("eth0", THERE)))
        .containsExactly("10.0.0.2 from 10.0.0.1");
    assertThat(ranked(site("fd00::/8", HERE), site("fd00::/8", THERE)))
        .containsExactly("fd00::2 from fd00::1");
    assertThat(ranked(site("eth0", HERE), site("eno1,fd00::/8", THERE)))
        .containsExactly("192.168.7.2 from 10.0.0.1");
    String without = "^eth1,172.16.0.0/12,192.168.0.0/16";
    assertThat(ranked(site(without, HERE), site(without, THERE)))
        .containsExactly("10.0.0.2 from 10.0.0.1");
  }

  @Test
  void aConnectionIsAdmittedOnlyAtAChosenAddressOrOnLoopback() {
    assertThat(Stream.of("10.0.0.1", "10.1.0.1", "fd00::1", "127.0.0.1").map(Wire::ip))
        .map(site("eth1", HERE)::admits)
        .containsExactly(false, true, true, true);
  }

  @Test
  void aChoiceMustLeaveAnAddressThatWorks() throws IOException {
    assertThatIOException()
        .isThrownBy(() -> site("eth2", THERE).checkChoice(true))
        .withMessageContainingAll("eth2 10.0.0.3/24 (down)", "eth0 fe80::2/64 (link-local)");
    assertThatIOException().isThrownBy(() -> site("^lo").checkChoice(true));
    site("^lo").checkChoice(false);
    site("^nosuch0", HERE).checkChoice(true);
  }

  @Test
  void aCardIsOneWordThatReadsBack() throws IOException {
    Listing listing = Listing.of(site("auto", THERE), 7, true);
    assertThat(listing.toString()).doesNotContainAnyWhitespaces();
    assertThat(Listing.parse(listing.toString())).isEqualTo(listing);
  }

  @Test
  void aHostWithHundredsOfBridgesListsItsRealAddressFirst() throws IOException {
    String[] addresses =
        IntStream.range(0, 200)
            .mapToObj(i -> (i == 150 ? "eth0" : "br-" + i) + " 10." + i + ".0.1/16")
            .toArray(String[]::new);
    assertThat(ranked(site("auto"), site("auto", addresses)))
        .hasSize(Listing.MAX_ENTRIES)
        .startsWith("10.150.0.1");
  }

  @Test
  void aDamagedCardIsRefusedOrReadsBack() throws IOException {
    String card = Listing.of(site("auto", THERE), 40123, true).toString();
    String alphabet = "0123456789abcf.:/,~%-+[] \0\u0663";
    Random random = new Random(20_250_612);
    int refused = 0;
    int rounds = 20_000;
    for (int round = 0; round < rounds; round++) {
      StringBuilder damaged = new StringBuilder(card);
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(damaged.length());
        char c = alphabet.charAt(random.nextInt(alphabet.length()));
        damaged.replace(at, at + random.nextInt(5), String.valueOf(c).repeat(random.nextInt(3)));
      }
      Listing listing;
      try {
        listing = Listing.parse(damaged.toString());
      } catch (IllegalArgumentException e) {
        refused++;
        continue;
      }
      assertThat(Listing.parse(listing.toString())).isEqualTo(listing);
      assertThat(Candidate.ranked(site("eth0", HERE), listing)).allMatch(way -> way.port() > 0);
    }
    assertThat(refused).isStrictlyBetween(0, rounds);
  }

  private static List<String> ranked(Site from, Site to) throws IOException {
    return Candidate.ranked(from, Listing.parse(Listing.of(to, 7, true).toString())).stream()
        .map(way -> way.toString().replace(" port 7", ""))
        .toList();
  }
}
