package mpi;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.BYTE;
import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.DOUBLE;
import static mpi.MPI.INT;
import static mpi.MPI.UNDEFINED;
import static mpi.Ranks.assertFails;
import static mpi.Ranks.rank;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class DatatypesTest {
  @Test
  void sizesAndExtentsAreInBaseElements() {
    assertThat(
            List.of(
                BYTE,
                MPI.BOOLEAN,
                MPI.CHAR,
                MPI.SHORT,
                INT,
                MPI.LONG,
                MPI.FLOAT,
                DOUBLE,
                MPI.PACKED))
        .allMatch(type -> type.getSize() == 1 && type.getExtent() == 1);
    assertThat(List.of(MPI.FLOAT_COMPLEX, MPI.DOUBLE_COMPLEX))
        .allMatch(type -> type.getSize() == 2 && type.getExtent() == 2);
    List<Struct> pairs = List.of(MPI.int2, MPI.shortInt, MPI.floatInt, MPI.longInt, MPI.doubleInt);
    assertThat(pairs)
        .map(Struct::getType)
        .containsExactly(MPI.INT2, MPI.SHORT_INT, MPI.FLOAT_INT, MPI.LONG_INT, MPI.DOUBLE_INT);
    assertThat(pairs).map(pair -> pair.getType().getSize()).containsExactly(8, 6, 8, 12, 12);
    assertThat(pairs).map(Struct::getExtent).containsExactly(8, 8, 8, 16, 16);
  }

  @Test
  void aCountIsOfWholeItemsOrUndefined() {
    Ranks.run(
        3,
        () -> {
          Status status =
              COMM_WORLD.sendRecvReplace(
                  new byte[48], 3, MPI.DOUBLE_INT, (rank() + 1) % 3, 0, ANY_SOURCE, 0);
          assertThat(status.getCount(MPI.DOUBLE_INT)).isEqualTo(3);
          status =
              COMM_WORLD.sendRecvReplace(new byte[6], 6, BYTE, (rank() + 1) % 3, 0, ANY_SOURCE, 0);
          assertThat(status.getCount(MPI.SHORT)).isEqualTo(3);
          assertThat(status.getCount(INT)).isEqualTo(UNDEFINED);
        });
  }

  @Test
  void aCloneWorksAsItsOriginalUntilItIsFreed() {
    Ranks.run(
        3,
        () -> {
          COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
          Datatype copy = INT.clone();
          int[] value = {rank()};
          Request request = COMM_WORLD.iAllReduce(value, 1, copy, MPI.SUM);
          copy.free();
          request.waitFor();
          assertThat(value).containsExactly(3);
          assertThat(List.of(copy, MPI.DATATYPE_NULL, INT))
              .map(Datatype::isNull)
              .containsExactly(true, true, false);
          assertFails(MPI.ERR_TYPE, "has been freed", () -> COMM_WORLD.bcast(value, 1, copy, 0));
          assertFails(MPI.ERR_TYPE, "has been freed", copy::dup);
          assertFails(MPI.ERR_TYPE, "INT is predefined", INT::free);
        });
  }

  @Test
  void aCountThatIsNoIntIsUndefined() {
    Status status = Status.of(new dev.tutti.Status(0, 0, 1L << 32));
    assertThat(status.getCount(BYTE)).isEqualTo(UNDEFINED);
    assertThat(status.getCount(INT)).isEqualTo(1 << 30);
  }

  @Test
  void bytesAndCharsReduceAsUnsigned() {
    Ranks.run(
        3,
        () -> {
          byte[] bytes = {(byte) (rank() - 1)};
          char[] chars = {(char) (rank() - 1)};
          short[] shorts = {(short) (rank() - 1)};
          COMM_WORLD.allReduce(bytes, 1, BYTE, MPI.MAX);
          COMM_WORLD.allReduce(chars, 1, MPI.CHAR, MPI.MAX);
          COMM_WORLD.allReduce(shorts, 1, MPI.SHORT, MPI.MAX);
          assertThat(bytes).containsExactly(-1);
          assertThat(chars).containsExactly(Character.MAX_VALUE);
          assertThat(shorts).containsExactly((short) 1);
        });
  }

  @Test
  void pairsFindTheRankOfAnExtreme() {
    Ranks.run(
        3,
        () -> {
          ByteBuffer ints = MPI.newByteBuffer(2 * MPI.int2.getExtent());
          Int2.Data intPair = MPI.int2.getData(ints, 1);
          intPair.putValue((rank() == 1 ? -9 : 4));
          intPair.putIndex(10 + rank());
          COMM_WORLD.allReduce(ints, 2, MPI.INT2, MPI.MINLOC);
          assertThat(intPair.getValue()).isEqualTo(-9);
          assertThat(intPair.getIndex()).isEqualTo(11);

          ByteBuffer shorts = MPI.newByteBuffer(2 * MPI.shortInt.getExtent());
          ShortInt.Data shortPair = MPI.shortInt.getData(shorts, 1);
          shortPair.putValue((short) (rank() == 1 ? -9 : 4));
          shortPair.putIndex(10 + rank());
          COMM_WORLD.allReduce(shorts, 2, MPI.SHORT_INT, MPI.MAXLOC);
          assertThat(shortPair.getValue()).isEqualTo((short) 4);
          assertThat(shortPair.getIndex()).isEqualTo(10);

          ByteBuffer longs = MPI.newByteBuffer(2 * MPI.longInt.getExtent());
          LongInt.Data longPair = MPI.longInt.getData(longs, 1);
          longPair.putValue((rank() == 1 ? -9 : 4));
          longPair.putIndex(10 + rank());
          COMM_WORLD.allReduce(longs, 2, MPI.LONG_INT, MPI.MINLOC);
          assertThat(longPair.getValue()).isEqualTo(-9);
          assertThat(longPair.getIndex()).isEqualTo(11);

          ByteBuffer floats = MPI.newByteBuffer(2 * MPI.floatInt.getExtent());
          FloatInt.Data floatPair = MPI.floatInt.getData(floats, 1);
          floatPair.putValue((rank() == 1 ? -9 : 4));
          floatPair.putIndex(10 + rank());
          COMM_WORLD.allReduce(floats, 2, MPI.FLOAT_INT, MPI.MAXLOC);
          assertThat(floatPair.getValue()).isEqualTo(4);
          assertThat(floatPair.getIndex()).isEqualTo(10);

          ByteBuffer doubles = MPI.newByteBuffer(2 * MPI.doubleInt.getExtent());
          DoubleInt.Data doublePair = MPI.doubleInt.getData(doubles, 1);
          doublePair.putValue((rank() == 1 ? -9 : 4));
          doublePair.putIndex(10 + rank());
          COMM_WORLD.allReduce(doubles, 2, MPI.DOUBLE_INT, MPI.MINLOC);
          assertThat(doublePair.getValue()).isEqualTo(-9);
          assertThat(doublePair.getIndex()).isEqualTo(11);
        });
  }

  @Test
  void aPairIsAViewOfACStruct() {
    byte[] array = new byte[16];
    ShortInt.Data pair = MPI.shortInt.getData(array, 1);
    pair.putValue((short) 5);
    pair.putIndex(6);
    ByteBuffer bytes = MPI.slice(array, 0);
    assertThat(List.of((int) bytes.getShort(8), bytes.getInt(12))).containsExactly(5, 6);
    assertThat(MPI.shortInt.<ShortInt.Data>getData(pair.getBuffer()).getIndex()).isEqualTo(6);
    assertThat(MPI.shortInt.<ShortInt.Data>getData(array).getIndex()).isZero();
    assertThatThrownBy(() -> MPI.shortInt.getData(array, 2))
        .hasMessage("Index 2 out of bounds for length 2");
  }

  @Test
  void complexNumbersAreInterleaved() {
    Ranks.run(
        3,
        () -> {
          float[] floats = new float[4];
          FloatComplex narrow = FloatComplex.get(floats, 1);
          narrow.putReal(1);
          narrow.putImag(2);
          COMM_WORLD.allReduce(narrow.getBuffer(), 1, MPI.FLOAT_COMPLEX, MPI.PROD);
          assertThat(floats).containsExactly(0, 0, -11, -2);
          ByteBuffer floatBytes = MPI.newByteBuffer(4 * Float.BYTES);
          floatBytes.asFloatBuffer().put(floats);
          assertThat(FloatComplex.get(floatBytes, 1).getReal()).isEqualTo(-11);
          assertThat(FloatComplex.get(narrow.getBuffer()).getImag()).isEqualTo(-2);

          double[] doubles = new double[4];
          DoubleComplex wide = DoubleComplex.get(doubles, 1);
          wide.putReal(1);
          wide.putImag(2);
          COMM_WORLD.allReduce(wide.getBuffer(), 1, MPI.DOUBLE_COMPLEX, MPI.PROD);
          assertThat(doubles).containsExactly(0, 0, -11, -2);
          ByteBuffer doubleBytes = MPI.newByteBuffer(4 * Double.BYTES);
          doubleBytes.asDoubleBuffer().put(doubles);
          assertThat(DoubleComplex.get(doubleBytes, 1).getReal()).isEqualTo(-11);
          assertThat(DoubleComplex.get(wide.getBuffer()).getImag()).isEqualTo(-2);
        });
  }
}
