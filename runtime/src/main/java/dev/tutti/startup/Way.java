package dev.tutti.startup;

/** The transport between two ranks. Both work it out from their cards, and so agree. */
enum Way {
  SHM,
  UCX,
  TCP,
  NONE;

  static Way between(Card a, Card b) {
    if (a.shm() != null
        && b.shm() != null
        && a.sharesHostWith(b)
        && a.shm().scope().equals(b.shm().scope())) {
      return SHM;
    }
    boolean tcp = a.tcp() != null && b.tcp() != null;
    if (a.ucx() != null && b.ucx() != null && (!tcp || (a.ucx().rdma() && b.ucx().rdma()))) {
      return UCX;
    }
    return tcp ? TCP : NONE;
  }
}
