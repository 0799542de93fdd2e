package mpi;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.ANY_TAG;
import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SUM;
import static mpi.Ranks.assertFails;
import static mpi.Ranks.rank;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

class MessagesTest {
  @Test
  void everyModeOfSendDeliversToTheNextRank() {
    Ranks.run(
        3,
        () -> {
          MPI.attachBuffer(new byte[1000]);
          List<BiConsumer<int[], Integer>> modes =
              List.of(
                  (data, tag) -> COMM_WORLD.send(data, 1, INT, next(), tag),
                  (data, tag) -> COMM_WORLD.sSend(data, 1, INT, next(), tag),
                  (data, tag) -> COMM_WORLD.rSend(data, 1, INT, next(), tag),
                  (data, tag) -> COMM_WORLD.bSend(data, 1, INT, next(), tag),
                  (data, tag) -> COMM_WORLD.iSend(data, 1, INT, next(), tag).waitFor(),
                  (data, tag) -> COMM_WORLD.isSend(data, 1, INT, next(), tag).waitFor(),
                  (data, tag) -> COMM_WORLD.irSend(data, 1, INT, next(), tag).waitFor(),
                  (data, tag) -> COMM_WORLD.ibSend(data, 1, INT, next(), tag).waitFor());
          for (int tag = 0; tag < modes.size(); tag++) {
            int[] received = {7, 7, 7};
            Request receive = COMM_WORLD.iRecv(received, 3, INT, ANY_SOURCE, ANY_TAG);
            COMM_WORLD.barrier();
            modes.get(tag).accept(new int[] {100 + rank(), -1}, tag);
            assertEnvelope(receive.waitStatus(), previous(), tag, 1);
            assertThat(received).containsExactly(100 + previous(), 7, 7);
          }
        });
  }

  @Test
  void aShortMessageLeavesTheTailOfAnArray() {
    Ranks.run(
        3,
        () -> {
          int[] received = {7, 7, 7, 7};
          COMM_WORLD.send(new int[] {1}, 1, INT, next(), Integer.MAX_VALUE);
          assertEnvelope(
              COMM_WORLD.recv(received, 4, INT, previous(), ANY_TAG),
              previous(),
              Integer.MAX_VALUE,
              1);
          assertThat(received).containsExactly(1, 7, 7, 7);
        });
  }

  @Test
  void aSynchronousSendWaitsForItsReceive() {
    Ranks.run(
        3,
        () -> {
          Request send = COMM_WORLD.isSend(new int[1], 1, INT, next(), 0);
          COMM_WORLD.probe(previous(), 0);
          COMM_WORLD.barrier();
          assertThat(send.test()).isFalse();
          COMM_WORLD.barrier();
          COMM_WORLD.recv(new int[1], 1, INT, previous(), 0);
          send.waitFor();

          if (rank() == 0) {
            COMM_WORLD.sSend(null, 0, INT, 1, 1);
            COMM_WORLD.send(null, 0, INT, 2, 2);
          } else if (rank() == 1) {
            COMM_WORLD.probe(0, 1);
            COMM_WORLD.sendRecv(null, 0, INT, 2, 3, null, 0, INT, 2, 3);
            COMM_WORLD.recv(null, 0, INT, 0, 1);
          } else {
            COMM_WORLD.recv(null, 0, INT, 1, 3);
            assertThat(COMM_WORLD.iProbe(0, 2)).isNull();
            COMM_WORLD.send(null, 0, INT, 1, 3);
            COMM_WORLD.recv(null, 0, INT, 0, 2);
          }
        });
  }

  @Test
  void aProbeDescribesAMessageAndLeavesIt() {
    Ranks.run(
        3,
        () -> {
          assertThat(COMM_WORLD.iProbe(ANY_SOURCE, ANY_TAG)).isNull();
          COMM_WORLD.barrier();
          COMM_WORLD.send(new int[5], 5, INT, next(), 9);
          assertEnvelope(COMM_WORLD.probe(ANY_SOURCE, ANY_TAG), previous(), 9, 5);
          assertEnvelope(COMM_WORLD.iProbe(previous(), 9), previous(), 9, 5);
          assertEnvelope(COMM_WORLD.recv(new int[5], 5, INT, previous(), 9), previous(), 9, 5);
        });
  }

  @Test
  void aShiftEndsAtProcNull() {
    Ranks.run(
        3,
        () -> {
          int dest = rank() == 2 ? PROC_NULL : next();
          int source = rank() == 0 ? PROC_NULL : previous();
          int[] received = {-1, -1};
          Status status =
              COMM_WORLD.sendRecv(
                  new int[] {rank()}, 1, INT, dest, rank(), received, 2, INT, source, previous());
          assertEnvelope(status, source, rank() - 1, Math.min(rank(), 1));
          assertThat(received).containsExactly(rank() - 1, -1);
        });
  }

  @Test
  void sendRecvReplaceRotatesALongBuffer() {
    Ranks.run(
        3,
        () -> {
          int[] data = new int[100_000];
          Arrays.fill(data, rank());
          assertEnvelope(
              COMM_WORLD.sendRecvReplace(
                  data, data.length, INT, next(), rank(), previous(), previous()),
              previous(),
              previous(),
              data.length);
          assertThat(Arrays.stream(data).distinct()).containsExactly(previous());
        });
  }

  @Test
  void callsOnProcNullFinishAtOnce() {
    Ranks.run(
        3,
        () -> {
          int[] data = new int[1000];
          COMM_WORLD.sSend(data, 1000, INT, PROC_NULL, 0);
          COMM_WORLD.bSend(data, 1000, INT, PROC_NULL, 0);
          assertThat(COMM_WORLD.isSend(data, 1, INT, PROC_NULL, 0).test()).isTrue();
          assertThat(
                  List.of(
                      COMM_WORLD.recv(data, 1, INT, PROC_NULL, 0),
                      COMM_WORLD.iRecv(data, 1, INT, PROC_NULL, 0).testStatus(),
                      COMM_WORLD.probe(PROC_NULL, 0),
                      COMM_WORLD.iProbe(PROC_NULL, 0),
                      COMM_WORLD.sendRecvReplace(data, 1, INT, PROC_NULL, 0, PROC_NULL, 0)))
              .allSatisfy(status -> assertEnvelope(status, PROC_NULL, ANY_TAG, 0));
        });
  }

  @Test
  void aBufferedSendCopiesAndTakesItsRoomUntilItIsOut() {
    Ranks.run(
        3,
        () -> {
          COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
          int count = 1 << 20;
          int[] data = new int[count];
          byte[] room = new byte[count * Integer.BYTES + MPI.BSEND_OVERHEAD];
          assertThat(MPI.detachBuffer()).isNull();
          assertFails(
              MPI.ERR_BUFFER,
              "no buffer is attached",
              () -> COMM_WORLD.bSend(data, count, INT, next(), 0));
          MPI.attachBuffer(room);
          assertFails(MPI.ERR_BUFFER, "attached already", () -> MPI.attachBuffer(room));
          assertFails(
              MPI.ERR_BUFFER,
              "4194432 of its 4194432 free",
              () -> COMM_WORLD.bSend(new int[count + 1], count + 1, INT, next(), 0));
          for (int round = 1; round <= 2; round++) {
            data[count - 1] = round;
            COMM_WORLD.bSend(data, count, INT, next(), 0);
            data[count - 1] = -1;
            COMM_WORLD.barrier();
            COMM_WORLD.recv(data, count, INT, previous(), 0);
            assertThat(data[count - 1]).isEqualTo(round);
            COMM_WORLD.barrier();
          }
          assertThat(MPI.detachBuffer()).isSameAs(room);
        });
  }

  @Test
  void aSlowReceiverFillsTheAttachedBufferAndDetachingWaitsForIt() {
    Ranks.run(
        3,
        () -> {
          COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
          int count = 1 << 20;
          int[] data = new int[count];
          int[] sent = {0};
          if (rank() == 0) {
            MPI.attachBuffer(new byte[2 * count * Integer.BYTES]);
            assertFails(
                MPI.ERR_BUFFER,
                "free",
                () -> {
                  for (; sent[0] < 100; sent[0]++) {
                    COMM_WORLD.bSend(data, count, INT, 1, 0);
                  }
                });
          }
          COMM_WORLD.bcast(sent, 1, INT, 0);
          if (rank() == 0) {
            MPI.detachBuffer();
            MPI.attachBuffer(new byte[count * Integer.BYTES + MPI.BSEND_OVERHEAD]);
            COMM_WORLD.bSend(data, count, INT, 1, 0);
          }
          for (int i = 0; rank() == 1 && i <= sent[0]; i++) {
            assertEnvelope(COMM_WORLD.recv(data, count, INT, 0, 0), 0, 0, count);
          }
        });
  }

  @Test
  void shortBufferedSendsNeedNoAttachedBuffer() {
    Ranks.run(
        3,
        () -> {
          for (int tag = 0; tag < 10; tag++) {
            COMM_WORLD.ibSend(new int[1], 1, INT, next(), tag).waitFor();
          }
          for (int tag = 0; tag < 10; tag++) {
            assertEnvelope(
                COMM_WORLD.recv(new int[1], 1, INT, ANY_SOURCE, ANY_TAG), previous(), tag, 1);
          }
        });
  }

  @Test
  void threadsCommunicateAtOnce() {
    Ranks.run(
        3,
        () -> {
          List<FutureTask<Void>> tasks = new ArrayList<>();
          for (int thread = 0; thread < 3; thread++) {
            int tag = thread;
            Comm own = COMM_WORLD.dup();
            var task =
                new FutureTask<Void>(
                    () -> {
                      for (int i = 0; i < 50; i++) {
                        int[] value = {100 * tag + i};
                        COMM_WORLD.sendRecvReplace(value, 1, INT, next(), tag, previous(), tag);
                        own.allReduce(value, 1, INT, SUM);
                        assertThat(value).containsExactly(3 * (100 * tag + i));
                      }
                    },
                    null);
            tasks.add(task);
            Thread.ofPlatform().start(task);
          }
          for (FutureTask<Void> task : tasks) {
            task.get();
          }
        });
  }

  private static int next() {
    return (rank() + 1) % 3;
  }

  private static int previous() {
    return (rank() + 2) % 3;
  }

  private static void assertEnvelope(Status status, int source, int tag, int ints) {
    assertThat(
            List.of(status.getSource(), status.getTag(), status.getCount(INT), status.getError()))
        .containsExactly(source, tag, ints, MPI.SUCCESS);
    assertThat(status.isCancelled()).isFalse();
  }
}
