package dev.tutti;

/** Ways to put ranks on hosts. */
enum Placement {
  ONE_HOST,
  APART,
  PAIRS,
  ROUND_ROBIN,

  /** Rank 1 alone, rank 3 and every fourth after it together, and all the rest on one host. */
  UNEVEN;

  int hostOf(int rank) {
    return switch (this) {
      case ONE_HOST -> 0;
      case APART -> rank;
      case PAIRS -> rank / 2;
      case ROUND_ROBIN -> rank % 3;
      case UNEVEN -> rank == 1 ? 1 : rank % 4 == 3 ? 2 : 0;
    };
  }
}
