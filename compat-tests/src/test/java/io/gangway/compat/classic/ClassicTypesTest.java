package io.gangway.compat.classic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.junit.MpiTest;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import mpi.Count;
import mpi.Datatype;
import mpi.DoubleComplex;
import mpi.DoubleInt;
import mpi.FloatComplex;
import mpi.FloatInt;
import mpi.Int2;
import mpi.LongInt;
import mpi.MPI;
import mpi.MPIException;
import mpi.ShortInt;
import mpi.Status;
import mpi.Struct;

class ClassicTypesTest extends OnRanks {
  private static final class Particle extends Struct {
    final int id = addShort();
    final int place = setOffset(8).addDouble(2);
    final int nearest;

    Particle() throws MPIException {
      nearest = addStruct(MPI.doubleInt, 2);
    }

    @Override
    protected View newData() {
      return new View();
    }

    final class View extends Struct.Data {
      void fill() {
        putShort(id, (short) 3);
        putDouble(place, 1, 2.5);
        DoubleInt.Data pair = getData(MPI.doubleInt, nearest, 1);
        pair.putIndex(9);
      }

      List<Number> values() {
        DoubleInt.Data pair = getData(MPI.doubleInt, nearest, 1);
        return List.of(getShort(id), getDouble(place, 1), pair.getIndex());
      }
    }
  }

  @MpiTest
  void measuresAreInElementsAndArgumentsInBytes() throws MPIException {
    Datatype column = Datatype.createVector(3, 1, 4, MPI.DOUBLE);
    Datatype resized = Datatype.createResized(column, 8, 16);
    assertThat(List.of(column.getSize(), column.getExtent())).containsExactly(3, 9);
    assertThat(
            List.of(
                resized.getLb(), resized.getExtent(), resized.getTrueLb(), resized.getTrueExtent()))
        .containsExactly(1, 2, 0, 9);
    assertThat(List.of(MPI.DOUBLE_COMPLEX.getSize(), MPI.INT2.getSize())).containsExactly(2, 8);
    column.free();
    assertThat(column.isNull()).isTrue();
    assertFails(MPI.ERR_TYPE, column::getSize);
    assertFails(MPI.ERR_TYPE, MPI.INT::free);
    resized.free();
  }

  @MpiTest
  void derivedTypesPickTheirElements() throws MPIException {
    int[] ones = {1, 1};
    for (Datatype type :
        List.of(
            Datatype.createHVector(2, 1, 8, MPI.INT),
            Datatype.createIndexed(ones, new int[] {0, 2, 99}, MPI.INT),
            Datatype.createHIndexed(ones, new int[] {0, 8}, MPI.INT),
            Datatype.createStruct(ones, new int[] {0, 8}, new Datatype[] {MPI.INT, MPI.INT}))) {
      type.commit();
      int[] into = {7, 7, 7};
      echo(new int[] {1, 2, 3}, 1, type, into, 1, type);
      assertThat(into).containsExactly(1, 7, 3);
      type.free();
    }
  }

  @MpiTest
  void negativeStrideReachesBeforeASlice() throws MPIException {
    Datatype backwards = Datatype.createVector(3, 1, -1, MPI.INT);
    int[] into = new int[3];
    echo(MPI.slice(new int[] {1, 2, 3}, 2), 1, backwards, into, 3, MPI.INT);
    assertThat(into).containsExactly(3, 2, 1);
    IntBuffer direct = ints(0, 0, 0, 0);
    echo(into, 3, MPI.INT, MPI.slice(direct, 2), 1, backwards);
    assertThat(contents(direct)).containsExactly(1, 2, 3, 0);
    assertFails(MPI.ERR_COUNT, () -> comm.send(MPI.slice(direct, 1), 1, backwards, rank, 0));
    assertFails(MPI.ERR_COUNT, () -> comm.send(MPI.slice(new int[3], 1), 1, backwards, rank, 0));

    IntBuffer large = MPI.newIntBuffer(100_000);
    System.gc();
    echo(into, 3, MPI.INT, MPI.slice(large, 2), 1, backwards);
    assertThat(new int[] {large.get(0), large.get(2), large.get(3)}).containsExactly(1, 3, 0);
    assertFails(MPI.ERR_COUNT, () -> comm.send(MPI.slice(large, 1), 1, backwards, rank, 0));
    backwards.free();
  }

  @MpiTest
  void statusCountsItemsAndElements() throws MPIException {
    Datatype pair = Datatype.createContiguous(2, MPI.INT);
    Status status = echo(new int[3], 3, MPI.INT, new int[4], 2, pair);
    assertThat(status.getCount(pair)).isEqualTo(MPI.UNDEFINED);
    assertThat(status.getElements(pair)).isEqualTo(3);
    status.setElementsX(pair, new Count(1L << 32));
    assertThat(status.getElementsX(pair)).isEqualTo(new Count(1L << 32));
    assertThat(status.getElements(pair)).isEqualTo(MPI.UNDEFINED);
    assertThat(new Count(Long.MIN_VALUE).compareTo(new Count(1))).isNegative();
    pair.free();
  }

  @MpiTest
  void structsNest() throws MPIException {
    Particle particle = new Particle();
    assertThat(particle.getExtent()).isEqualTo(56);
    byte[] from = new byte[2 * 56];
    ByteBuffer into = MPI.newByteBuffer(2 * 56);
    particle.<Particle.View>getData(from, 1).fill();
    echo(from, 2, particle.getType(), into, 2, particle.getType());
    assertThat(particle.<Particle.View>getData(into, 1).values())
        .containsExactly((short) 3, 2.5, 9);
    assertThatThrownBy(particle::addInt).isInstanceOf(AssertionError.class);
  }

  @MpiTest
  void pairsFindTheExtreme() throws MPIException {
    ByteBuffer bytes = MPI.newByteBuffer(16);
    Int2.Data ints = MPI.int2.getData(bytes);
    ints.putValue(5 + rank);
    ints.putIndex(100 + rank);
    comm.allReduce(bytes, 1, MPI.INT2, MPI.MAXLOC);
    assertThat(ints.getValue() + ints.getIndex()).isEqualTo(107);
    ShortInt.Data shorts = MPI.shortInt.getData(bytes);
    shorts.putValue((short) (5 + rank));
    shorts.putIndex(100 + rank);
    comm.allReduce(bytes, 1, MPI.SHORT_INT, MPI.MAXLOC);
    assertThat(shorts.getValue() + shorts.getIndex()).isEqualTo(107);
    LongInt.Data longs = MPI.longInt.getData(bytes);
    longs.putValue(5 + rank);
    longs.putIndex(100 + rank);
    comm.allReduce(bytes, 1, MPI.LONG_INT, MPI.MAXLOC);
    assertThat(longs.getValue() + longs.getIndex()).isEqualTo(107);
    FloatInt.Data floats = MPI.floatInt.getData(bytes);
    floats.putValue(5 + rank);
    floats.putIndex(100 + rank);
    comm.allReduce(bytes, 1, MPI.FLOAT_INT, MPI.MAXLOC);
    assertThat(floats.getValue() + floats.getIndex()).isEqualTo(107);
    DoubleInt.Data doubles = MPI.doubleInt.getData(bytes);
    doubles.putValue(5 + rank);
    doubles.putIndex(100 + rank);
    comm.allReduce(bytes, 1, MPI.DOUBLE_INT, MPI.MAXLOC);
    assertThat(doubles.getValue() + doubles.getIndex()).isEqualTo(107);
  }

  @MpiTest
  void complexNumbersMultiply() throws MPIException {
    double[] doubles = new double[4];
    DoubleComplex.get(doubles, 1).putImag(2);
    comm.allReduce(doubles, 2, MPI.DOUBLE_COMPLEX, MPI.PROD);
    assertThat(DoubleComplex.get(doubles, 1).getReal()).isEqualTo(-4);
    FloatComplex number = FloatComplex.get(MPI.newByteBuffer(16), 1);
    number.putReal(1);
    number.putImag(1);
    comm.allReduce(number.getBuffer(), 1, MPI.FLOAT_COMPLEX, MPI.PROD);
    assertThat(List.of(number.getReal(), number.getImag())).containsExactly(0f, 2f);
  }

  @MpiTest
  void packedItemsComeBack() throws MPIException {
    byte[] packed = new byte[comm.packSize(1, MPI.INT) + comm.packSize(1, MPI.DOUBLE)];
    int end =
        comm.pack(
            new double[] {0.5}, 1, MPI.DOUBLE, packed, comm.pack(ints(4), 1, MPI.INT, packed, 0));
    byte[] got = new byte[packed.length];
    echo(packed, end, MPI.PACKED, got, got.length, MPI.PACKED);
    int[] whole = new int[1];
    double[] real = new double[1];
    assertThat(comm.unpack(got, comm.unpack(got, 0, whole, 1, MPI.INT), real, 1, MPI.DOUBLE))
        .isEqualTo(end);
    assertThat(whole[0] + real[0]).isEqualTo(4.5);
  }

  @MpiTest
  void duplicateKeepsAttributes() throws MPIException {
    int key = Datatype.createKeyval();
    Datatype type = MPI.INT.dup();
    type.setAttr(key, "kept");
    type.setName("cell");
    Datatype copy = type.clone();
    type.deleteAttr(key);
    assertThat(type.getAttr(key)).isNull();
    assertThat(List.of(copy.getAttr(key), type.getName())).containsExactly("kept", "cell");
    assertFails(MPI.ERR_KEYVAL, () -> comm.setAttr(key, "a datatype's key"));
    Datatype.freeKeyval(key);
    type.free();
    copy.free();
  }
}
