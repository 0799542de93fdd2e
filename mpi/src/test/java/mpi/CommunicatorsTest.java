package mpi;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.COMM_SELF;
import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.INT;
import static mpi.MPI.UNDEFINED;
import static mpi.Ranks.assertFails;
import static mpi.Ranks.rank;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CommunicatorsTest {
  @Test
  void splitOrdersByKeyAndLeavesOutTheUndefined() {
    Ranks.run(
        3,
        () -> {
          Intracomm part = COMM_WORLD.split(rank() == 1 ? UNDEFINED : 5, -rank());
          assertThat(part.isNull()).isEqualTo(rank() == 1);
          if (rank() != 1) {
            int[] members = new int[part.getSize()];
            part.allGather(new int[] {rank()}, 1, INT, members, 1, INT);
            assertThat(members).containsExactly(2, 0);
          }
          Intracomm host = COMM_WORLD.splitType(Comm.TYPE_SHARED, -rank(), MPI.INFO_NULL);
          assertThat(host.getRank()).isEqualTo(2 - rank());
          assertThat(COMM_WORLD.splitType(UNDEFINED, 0, new Info()).isNull()).isTrue();
        });
  }

  @Test
  void compareTellsIdentityOrderAndMembers() {
    Ranks.run(
        3,
        () -> {
          assertThat(Comm.compare(COMM_WORLD, COMM_WORLD)).isEqualTo(MPI.IDENT);
          assertThat(Comm.compare(COMM_WORLD, COMM_WORLD.clone())).isEqualTo(MPI.CONGRUENT);
          assertThat(Comm.compare(COMM_WORLD, COMM_WORLD.split(0, -rank()))).isEqualTo(MPI.SIMILAR);
          assertThat(Comm.compare(COMM_WORLD, COMM_SELF)).isEqualTo(MPI.UNEQUAL);
          assertThat(Comm.compare(COMM_SELF, COMM_WORLD.split(rank(), 0))).isEqualTo(MPI.CONGRUENT);
        });
  }

  @Test
  void aDuplicateHasItsOwnMessagesWhichOutliveIt() {
    Ranks.run(
        3,
        () -> {
          COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
          Comm copy = COMM_WORLD.dup();
          int[] value = new int[1];
          Request receive = copy.iRecv(value, 1, INT, ANY_SOURCE, 0);
          COMM_WORLD.send(new int[] {1}, 1, INT, (rank() + 1) % 3, 0);
          copy.send(new int[] {2}, 1, INT, (rank() + 1) % 3, 0);
          copy.free();
          receive.waitFor();
          assertThat(value).containsExactly(2);
          assertThat(copy.isNull()).isTrue();
          assertFails(
              MPI.ERR_COMM, "barrier: the communicator is null or has been freed", copy::barrier);
          assertFails(MPI.ERR_COMM, "getRank", copy::getRank);
          assertFails(MPI.ERR_COMM, "Comm.free", copy::free);
        });
  }

  @Test
  void namesAreNotInheritedAndAreCutToFit() {
    Ranks.run(
        3,
        () -> {
          Comm copy = COMM_WORLD.dup();
          assertThat(List.of(COMM_WORLD.getName(), COMM_SELF.getName(), copy.getName()))
              .containsExactly("MPI_COMM_WORLD", "MPI_COMM_SELF", "");
          copy.setName("x".repeat(100));
          assertThat(copy.getName()).isEqualTo("x".repeat(MPI.MAX_OBJECT_NAME - 1));
        });
  }

  @Test
  void anInfoKeepsItsKeysInOrder() {
    Ranks.run(
        3,
        () -> {
          COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
          Info info = new Info();
          info.set("b", "1");
          info.set("a", "2");
          info.set("b", "3");
          Info copy = info.clone();
          info.delete("b");
          assertThat(info.get("b")).isNull();
          assertThat(List.of(info.size(), copy.size())).containsExactly(1, 2);
          assertThat(List.of(copy.getKey(0), copy.getKey(1), copy.get("b")))
              .containsExactly("b", "a", "3");
          assertFails(MPI.ERR_INFO_NOKEY, "'b'", () -> info.delete("b"));
          assertFails(MPI.ERR_INFO_KEY, "1 to 35", () -> info.set("k".repeat(36), "v"));
          assertFails(MPI.ERR_INFO_VALUE, "1 to 255", () -> info.set("k", "v".repeat(256)));
          assertFails(MPI.ERR_ARG, "the index is 1", () -> info.getKey(1));
          assertFails(MPI.ERR_INFO, "predefined", MPI.INFO_ENV::free);
          info.free();
          assertThat(List.of(info, MPI.INFO_NULL)).allMatch(Info::isNull);
          assertFails(MPI.ERR_INFO, "freed", info::size);
        });
  }
}
