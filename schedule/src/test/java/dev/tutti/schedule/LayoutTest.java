package dev.tutti.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LayoutTest {
  @Test
  void hostsAreNumberedByFirstAppearanceAndSeatsByRank() {
    Layout layout = Layout.of(new int[] {70, -3, 70, 5, -3, 70});
    assertThat(layout.hosts()).isEqualTo(3);
    assertThat(layout.mostRanks()).isEqualTo(3);
    assertThat(IntStream.range(0, 6).map(layout::hostOf)).containsExactly(0, 1, 0, 2, 1, 0);
    assertThat(IntStream.range(0, 6).map(layout::seatOf)).containsExactly(0, 0, 1, 0, 1, 2);
    assertThat(IntStream.range(0, 3).map(layout::ranksOn)).containsExactly(3, 2, 1);
    for (int rank = 0; rank < layout.size(); rank++) {
      assertThat(layout.rankAt(layout.hostOf(rank), layout.seatOf(rank))).isEqualTo(rank);
    }
  }

  @Test
  void idsDoNotMatter() {
    assertThat(Layout.of(new int[] {9, 9, 9})).isEqualTo(Layout.oneHost(3));
    assertThat(Layout.of(new int[] {9, 4, 9}))
        .isEqualTo(Layout.of(new int[] {0, 1, 0}))
        .hasSameHashCodeAs(Layout.of(new int[] {0, 1, 0}))
        .isNotEqualTo(Layout.of(new int[] {0, 0, 1}));
  }

  @Test
  void ranksAreConsecutiveIfNoHostComesBack() {
    assertThat(Layout.oneHost(4).isConsecutive()).isTrue();
    assertThat(Layout.of(new int[] {7, 2, 2, 2, 5}).isConsecutive()).isTrue();
    assertThat(Layout.of(new int[] {7, 2, 2, 2, 7}).isConsecutive()).isFalse();
  }

  @Test
  void noRanksIsBadInput() {
    assertThatThrownBy(() -> Layout.of(new int[0])).hasMessageContaining("at least 1 rank");
  }

  @Test
  void aSeatPastItsHostsLastIsNotTheNextHostsFirst() {
    Layout layout = Layout.of(new int[] {0, 1, 1});
    assertThatThrownBy(() -> layout.rankAt(0, 1)).isInstanceOf(IndexOutOfBoundsException.class);
  }
}
