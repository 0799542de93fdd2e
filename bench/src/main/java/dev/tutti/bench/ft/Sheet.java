package dev.tutti.bench.ft;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import java.util.function.IntToLongFunction;
import org.jtransforms.fft.DoubleFFT_1D;

/**
 * One plane of the grid on the Java heap, where all arithmetic happens. A slab is only ever read
 * and written in whole rows, once for each pass, and no array is longer than a plane.
 *
 * <p>JTransforms starts threads for lines of 4096 points and more. No class has such lines.
 */
final class Sheet {
  /** The sign in the exponent of a transform. Neither is scaled. */
  enum Sign {
    PLUS,
    MINUS
  }

  /** Two cache lines of each row. It divides every nx. */
  private static final int PANEL_COLUMNS = 8;

  /** One cache line between lines, or their power-of-two lengths would map all to one cache set. */
  private static final int PADDING_DOUBLES = 8;

  private final int columns;
  private final int rows;
  private final double[] cells;

  /** A few columns, each laid out as a line. */
  private final double[] panel;

  private final DoubleFFT_1D rowTransform;
  private final DoubleFFT_1D columnTransform;

  Sheet(int columns, int rows) {
    this.columns = columns;
    this.rows = rows;
    this.cells = new double[rows * pitch(columns)];
    this.panel = new double[PANEL_COLUMNS * pitch(rows)];
    this.rowTransform = new DoubleFFT_1D(columns);
    this.columnTransform = new DoubleFFT_1D(rows);
  }

  static long heapBytes(int columns, int rows) {
    return ((long) rows * pitch(columns) + (long) PANEL_COLUMNS * pitch(rows)) * Double.BYTES;
  }

  void fill(RandomField field) {
    for (int row = 0; row < rows; row++) {
      for (int at = row * pitch(columns), end = at + 2 * columns; at < end; at++) {
        cells[at] = field.next();
      }
    }
  }

  /** Reads each row from its offset, in bytes. */
  void load(MemorySegment slab, IntToLongFunction offsets) {
    for (int row = 0; row < rows; row++) {
      MemorySegment.copy(
          slab, JAVA_DOUBLE, offsets.applyAsLong(row), cells, row * pitch(columns), 2 * columns);
    }
  }

  /** Writes each row to its offset, in bytes. */
  void store(MemorySegment slab, IntToLongFunction offsets) {
    for (int row = 0; row < rows; row++) {
      MemorySegment.copy(
          cells, row * pitch(columns), slab, JAVA_DOUBLE, offsets.applyAsLong(row), 2 * columns);
    }
  }

  /** Multiplies each point by the factors of its column, of its row and of the whole plane. */
  void scale(double[] byColumn, double[] byRow, double whole) {
    for (int row = 0; row < rows; row++) {
      scaleRow(row * pitch(columns), byColumn, byRow[row] * whole);
    }
  }

  void transformRows(Sign sign) {
    for (int row = 0; row < rows; row++) {
      transform(rowTransform, sign, cells, row * pitch(columns));
    }
  }

  void transformColumns(Sign sign) {
    for (int first = 0; first < columns; first += PANEL_COLUMNS) {
      liftPanel(first);
      for (int line = 0; line < PANEL_COLUMNS; line++) {
        transform(columnTransform, sign, panel, line * pitch(rows));
      }
      lowerPanel(first);
    }
  }

  private void scaleRow(int start, double[] byColumn, double common) {
    for (int column = 0; column < columns; column++) {
      double factor = byColumn[column] * common;
      cells[start + 2 * column] *= factor;
      cells[start + 2 * column + 1] *= factor;
    }
  }

  private void liftPanel(int firstColumn) {
    for (int row = 0; row < rows; row++) {
      int from = row * pitch(columns) + 2 * firstColumn;
      for (int line = 0; line < PANEL_COLUMNS; line++) {
        int to = line * pitch(rows) + 2 * row;
        panel[to] = cells[from + 2 * line];
        panel[to + 1] = cells[from + 2 * line + 1];
      }
    }
  }

  private void lowerPanel(int firstColumn) {
    for (int row = 0; row < rows; row++) {
      int to = row * pitch(columns) + 2 * firstColumn;
      for (int line = 0; line < PANEL_COLUMNS; line++) {
        int from = line * pitch(rows) + 2 * row;
        cells[to + 2 * line] = panel[from];
        cells[to + 2 * line + 1] = panel[from + 1];
      }
    }
  }

  private static void transform(DoubleFFT_1D transform, Sign sign, double[] lines, int start) {
    switch (sign) {
      case PLUS -> transform.complexInverse(lines, start, false);
      case MINUS -> transform.complexForward(lines, start);
    }
  }

  /** The doubles from the start of one line of so many points to that of the next. */
  private static int pitch(int points) {
    return 2 * points + PADDING_DOUBLES;
  }
}
