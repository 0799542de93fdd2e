package dev.tutti.schedule.verify;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The symbols of one trial. A symbol is a long that stands for one element: a {@link Term}, which
 * says whose inputs it holds and how they met, and the element's offset in those inputs.
 */
final class Terms {
  /**
   * A combination of inputs.
   *
   * @param byRank whether lower ranks stand to the left
   * @param roundings the most that any of its inputs has been through
   * @param bracketing equal for two terms just if swapping operands turns one into the other
   * @param repeated a rank whose input it holds more than once, or -1
   */
  record Term(BitSet ranks, boolean byRank, int roundings, int bracketing, int repeated) {}

  /** Term r is rank r's raw input. */
  private final List<Term> terms = new ArrayList<>();

  private final Map<Long, Integer> bracketings = new HashMap<>();
  private final int size;

  Terms(int size) {
    this.size = size;
    for (int rank = 0; rank < size; rank++) {
      BitSet ranks = new BitSet();
      ranks.set(rank);
      terms.add(new Term(ranks, true, 0, rank, -1));
    }
  }

  static long symbol(int term, long offset) {
    return (long) term << Integer.SIZE | offset;
  }

  static int termOf(long symbol) {
    return (int) (symbol >>> Integer.SIZE);
  }

  static int offsetOf(long symbol) {
    return (int) symbol;
  }

  Term get(int term) {
    return terms.get(term);
  }

  /** The number of a new term that combines others in one step, from left to right. */
  int combine(int[] operands, boolean rounds) {
    BitSet ranks = new BitSet(size);
    boolean byRank = true;
    int roundings = 0;
    int bracketing = -1;
    int repeated = -1;
    for (int operand : operands) {
      Term term = terms.get(operand);
      if (ranks.intersects(term.ranks())) {
        repeated = term.ranks().stream().filter(ranks::get).findFirst().orElseThrow();
      }
      byRank &= term.byRank() && term.ranks().nextSetBit(0) >= ranks.length();
      roundings = Math.max(roundings, term.roundings());
      bracketing = bracketing < 0 ? term.bracketing() : bracket(bracketing, term.bracketing());
      ranks.or(term.ranks());
    }
    terms.add(new Term(ranks, byRank, roundings + (rounds ? 1 : 0), bracketing, repeated));
    return terms.size() - 1;
  }

  /** Numbers unordered pairs, after the raw inputs. */
  private int bracket(int a, int b) {
    long larger = Math.max(a, b);
    long pair = larger * (larger + 1) / 2 + Math.min(a, b);
    return bracketings.computeIfAbsent(pair, _ -> size + bracketings.size());
  }
}
