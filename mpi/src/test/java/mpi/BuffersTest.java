package mpi;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static mpi.Ranks.rank;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class BuffersTest {
  @Test
  void libraryBuffersAreDirectNativeZeroedAndNeedNoInit() {
    Ranks.beforeInit(
        () -> {
          assertThat(
                  List.<Buffer>of(
                      MPI.newByteBuffer(5),
                      MPI.newCharBuffer(5),
                      MPI.newShortBuffer(5),
                      MPI.newIntBuffer(5),
                      MPI.newLongBuffer(5),
                      MPI.newFloatBuffer(5),
                      MPI.newDoubleBuffer(5)))
              .allMatch(buffer -> buffer.isDirect() && buffer.capacity() == 5);
          assertThat(MPI.newByteBuffer(0).order()).isEqualTo(ByteOrder.nativeOrder());
          assertThat(MPI.newDoubleBuffer(1).order()).isEqualTo(ByteOrder.nativeOrder());
          assertThat(MPI.newLongBuffer(3)).isEqualTo(LongBuffer.allocate(3));
          assertThatThrownBy(() -> MPI.newIntBuffer(-1)).hasMessageContaining("the capacity is -1");
          assertThatThrownBy(() -> MPI.newDoubleBuffer(1 << 28))
              .hasMessageContaining("from 0 to 268435454");
        });
  }

  @Test
  void positionAndLimitAreIgnoredAndKept() {
    Ranks.run(
        3,
        () -> {
          for (IntBuffer buffer :
              List.of(
                  MPI.newIntBuffer(4),
                  IntBuffer.allocate(4),
                  ByteBuffer.allocateDirect(16).order(ByteOrder.nativeOrder()).asIntBuffer())) {
            buffer.put(new int[] {1, 2, 3, 4}).limit(3).position(2);
            COMM_WORLD.allReduce(buffer, 4, INT, SUM);
            assertThat(List.of(buffer.position(), buffer.limit())).containsExactly(2, 3);
            assertThat(buffer.clear()).isEqualTo(IntBuffer.wrap(new int[] {3, 6, 9, 12}));
          }
        });
  }

  @Test
  void aHeapBufferStartsAtItsArrayOffset() {
    Ranks.run(
        3,
        () -> {
          int[] array = {1, 2, 3, 4};
          COMM_WORLD.allReduce(IntBuffer.wrap(array, 2, 2), 1, INT, SUM);
          COMM_WORLD.iAllReduce(MPI.slice(array, 3), 1, INT, SUM).waitFor();
          assertThat(array).containsExactly(3, 2, 3, 12);
        });
  }

  @Test
  void aSliceRunsToTheCapacityAndMovesTheOriginal() {
    ByteBuffer bytes = ByteBuffer.allocate(8).put(3, (byte) 7).limit(1);
    ByteBuffer slice = MPI.slice(bytes, 3);
    assertThat(slice.get(0)).isEqualTo((byte) 7);
    assertThat(slice.order()).isEqualTo(ByteOrder.nativeOrder());
    assertThat(List.of(bytes.position(), bytes.limit(), slice.capacity())).containsExactly(3, 8, 5);
    assertThat(MPI.slice(new byte[8], 3).order()).isEqualTo(ByteOrder.nativeOrder());
    assertThat(
            List.<Buffer>of(
                MPI.slice(new byte[8], 3),
                MPI.slice(new char[8], 3),
                MPI.slice(new short[8], 3),
                MPI.slice(new int[8], 3),
                MPI.slice(new long[8], 3),
                MPI.slice(new float[8], 3),
                MPI.slice(new double[8], 3)))
        .allMatch(view -> view.arrayOffset() == 3 && view.capacity() == 5);
    assertThat(
            List.<Buffer>of(
                MPI.slice(CharBuffer.allocate(8).limit(1), 3),
                MPI.slice(ShortBuffer.allocate(8).limit(1), 3),
                MPI.slice(IntBuffer.allocate(8).limit(1), 3),
                MPI.slice(LongBuffer.allocate(8).limit(1), 3),
                MPI.slice(FloatBuffer.allocate(8).limit(1), 3),
                MPI.slice(DoubleBuffer.allocate(8).limit(1), 3)))
        .allMatch(view -> view.arrayOffset() == 3 && view.capacity() == 5);
  }

  @Test
  void memoryIsTakenAsNativeWhateverTheBuffersOrder() {
    Ranks.run(
        3,
        () -> {
          ByteBuffer swapped =
              ByteBuffer.allocateDirect(4).order(ByteOrder.nativeOrder()).putInt(0, 200);
          swapped.order(
              ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN)
                  ? ByteOrder.LITTLE_ENDIAN
                  : ByteOrder.BIG_ENDIAN);
          COMM_WORLD.allReduce(swapped, 1, INT, SUM);
          assertThat(swapped.getInt(0)).isEqualTo(Integer.reverseBytes(600));
        });
  }

  @Test
  void aRequestKeepsItsBufferAlive() {
    Ranks.run(
        3,
        () -> {
          int count = 100_000;
          Request send =
              COMM_WORLD.isSend(
                  MPI.newIntBuffer(count).put(count - 1, 5), count, INT, (rank() + 1) % 3, 0);
          System.gc();
          COMM_WORLD.barrier();
          IntBuffer received = MPI.newIntBuffer(count);
          COMM_WORLD.recv(received, count, INT, ANY_SOURCE, 0);
          send.waitFor();
          assertThat(received.get(count - 1)).isEqualTo(5);
        });
  }
}
