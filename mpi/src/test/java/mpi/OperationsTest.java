package mpi;

import static mpi.MPI.BYTE;
import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.DOUBLE;
import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static mpi.Ranks.assertFails;
import static mpi.Ranks.rank;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OperationsTest {
  @Test
  void eachBuiltInOperationIsItself() {
    Ranks.run(
        3,
        () -> {
          Map<Op, Integer> results =
              Map.of(
                  SUM, 25, MPI.PROD, 420, MPI.MIN, 5, MPI.MAX, 14, MPI.BAND, 4, MPI.BOR, 15,
                  MPI.BXOR, 13);
          for (Op op : List.of(SUM, MPI.PROD, MPI.MIN, MPI.MAX, MPI.BAND, MPI.BOR, MPI.BXOR)) {
            int[] value = {List.of(5, 6, 14).get(rank())};
            COMM_WORLD.allReduce(value, 1, INT, op);
            assertThat(value).as("%s", op).containsExactly(results.get(op));
          }
          boolean[] flags = {true, rank() > 0, rank() == 0};
          boolean[] result = new boolean[3];
          COMM_WORLD.allReduce(flags, result, 3, MPI.BOOLEAN, MPI.LAND);
          assertThat(result).containsExactly(true, false, false);
          COMM_WORLD.allReduce(flags, result, 3, MPI.BOOLEAN, MPI.LOR);
          assertThat(result).containsExactly(true, true, true);
          COMM_WORLD.allReduce(flags, result, 3, MPI.BOOLEAN, MPI.LXOR);
          assertThat(result).containsExactly(true, false, true);
        });
  }

  @Test
  void sumsAreExactOnEveryCommunicator() {
    Ranks.run(
        3,
        () -> {
          for (Comm comm : List.of(COMM_WORLD, COMM_WORLD.dup())) {
            double[] term = {List.of(1e100, 1.0, -1e100).get(rank())};
            comm.allReduce(term, 1, DOUBLE, SUM);
            assertThat(term).containsExactly(1);
          }
        });
  }

  @Test
  void anArrayFunctionGetsLowerRanksOnTheLeftInTheBaseType() {
    Ranks.run(
        3,
        () -> {
          Op digits = new Op(new AppendDigits(), false);
          assertThat(digits.isCommutative()).isFalse();
          for (Datatype type :
              List.of(
                  BYTE,
                  MPI.CHAR,
                  MPI.SHORT,
                  INT,
                  MPI.LONG,
                  MPI.FLOAT,
                  DOUBLE,
                  MPI.DOUBLE_COMPLEX)) {
            Object values = type.base().toArray(ByteBuffer.allocate(64), 3 * type.getExtent());
            int last = Array.getLength(values) - 1;
            store(values, last, rank() + 1);
            COMM_WORLD.allReduce(values, 3, type, digits);
            assertThat(Array.getDouble(values, last)).as("%s", type).isEqualTo(123);
          }
        });
  }

  @Test
  void aBufferFunctionGetsNativeBuffersButNeverBooleans() {
    Ranks.run(
        3,
        () -> {
          Op op = new Op(new AddIntsOrFlags(), true);
          int count = 1_000_003;
          IntBuffer sums = MPI.newIntBuffer(count).put(0, IntStream.range(0, count).toArray());
          COMM_WORLD.allReduce(sums, count, INT, op);
          assertThat(sums)
              .isEqualTo(IntBuffer.wrap(IntStream.range(0, count).map(i -> 3 * i).toArray()));
          boolean[] flags = {false, rank() == 0};
          COMM_WORLD.allReduce(flags, 2, MPI.BOOLEAN, op);
          assertThat(flags).containsExactly(false, true);
        });
  }

  @Test
  void aFreedOperationFinishesItsCallsAndTakesNoMore() {
    Ranks.run(
        3,
        () -> {
          COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
          Op op = new Op(new AppendDigits(), false);
          int[] value = {rank() + 1};
          Request request = COMM_WORLD.iAllReduce(value, 1, INT, op);
          op.free();
          request.waitFor();
          assertThat(value).containsExactly(123);
          assertThat(op.isNull()).isTrue();
          assertFails(MPI.ERR_OP, "freed", () -> COMM_WORLD.allReduce(value, 1, INT, op));
          assertFails(MPI.ERR_OP, "freed already", op::free);
          assertFails(MPI.ERR_OP, "SUM is predefined", SUM::free);
        });
  }

  @Test
  void reduceLocalPutsItsInputOnTheLeft() {
    Ranks.run(
        3,
        () -> {
          COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
          int count = 5000;
          int[] in = IntStream.range(0, count).toArray();
          IntBuffer inOut = MPI.newIntBuffer(count + 1).put(0, in);
          Comm.reduceLocal(in, inOut, count, INT, SUM);
          Comm.reduceLocal(null, null, 0, INT, SUM);
          assertThat(inOut)
              .isEqualTo(
                  IntBuffer.wrap(
                      IntStream.rangeClosed(0, count).map(i -> 2 * (i % count)).toArray()));
          int[] right = {2};
          Comm.reduceLocal(new int[] {1}, right, 1, INT, new Op(new AppendDigits(), false));
          assertThat(right).containsExactly(12);
          assertFails(
              MPI.ERR_BUFFER, "overlap", () -> Comm.reduceLocal(in, MPI.slice(in, 1), 2, INT, SUM));
          assertFails(
              MPI.ERR_OP,
              "must override",
              () -> Comm.reduceLocal(in, right, 1, INT, new Op(new OverridesNothing(), true)));
        });
  }

  private static void store(Object array, int index, int value) {
    if (array instanceof char[] chars) {
      chars[index] = (char) value;
    } else {
      Array.setByte(array, index, (byte) value);
    }
  }

  /** Writes the decimal digits of the right operand after those of the left. */
  private static final class AppendDigits extends UserFunction {
    @Override
    public void call(Object in, Object inOut, int count, Datatype type) {
      assertThat(Array.getLength(in)).isEqualTo(count * type.getExtent());
      for (int i = 0; i < Array.getLength(in); i++) {
        store(
            inOut,
            i,
            Integer.parseInt("" + (int) Array.getDouble(in, i) + (int) Array.getDouble(inOut, i)));
      }
    }
  }

  private static final class AddIntsOrFlags extends UserFunction {
    @Override
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
      assertThat(type).isSameAs(INT);
      for (int at = 0; at < count * Integer.BYTES; at += Integer.BYTES) {
        inOut.putInt(at, in.getInt(at) + inOut.getInt(at));
      }
    }

    @Override
    public void call(Object in, Object inOut, int count, Datatype type) {
      for (int i = 0; i < count; i++) {
        ((boolean[]) inOut)[i] |= ((boolean[]) in)[i];
      }
    }
  }

  private static final class OverridesNothing extends UserFunction {}
}
