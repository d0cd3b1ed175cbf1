package io.gangway.examples;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Request;

/**
 * One rank's rectangle of the plate.
 *
 * <p>Its cells are stored row by row inside a halo one cell wide. The halo holds the neighbours'
 * outermost cells or, at the edge of the plate, that edge's fixed temperature.
 */
final class HeatBlock {
  private static final double TOP_TEMPERATURE = 100;
  private static final double LEFT_TEMPERATURE = 50;

  /** Two blocks share at most one side, so the sender tells their messages apart. */
  private static final int HALO_TAG = 0;

  /** A part of the plate's rows or columns. */
  record Span(int first, int length) {
    /** Divides cells into parts whose lengths differ by at most one. */
    static Span of(int cells, int parts, int part) {
      int first = cells * part / parts;
      return new Span(first, cells * (part + 1) / parts - first);
    }
  }

  /** One side of the block: the cells that the neighbour needs, and where its own cells go. */
  private record Side(int neighbour, Data edge, Data halo) {}

  private final Communicator world;
  private final Span rows;
  private final Span columns;
  private final int width;
  private final HeatStencil stencil;
  private Field now;
  private Field next;

  /** Takes this rank's block of a plate of size by size cells, which are all at zero degrees. */
  HeatBlock(Communicator world, int size) {
    this.world = world;
    int down = blockRows(world.size());
    int across = world.size() / down;
    rows = Span.of(size, down, world.rank() / across);
    columns = Span.of(size, across, world.rank() % across);
    width = columns.length() + 2;
    stencil = new HeatStencil(width);
    now = new Field(across);
    next = new Field(across);
  }

  /** Returns the number of rows of the squarest grid of ranks. It has no more columns than that. */
  static int blockRows(int ranks) {
    int across = (int) Math.sqrt(ranks);
    while (ranks % across != 0) {
      across--;
    }
    return ranks / across;
  }

  /** Advances by one time step. Every rank calls this. */
  void step() {
    int height = rows.length();
    int breadth = columns.length();
    Request[] exchange = now.startExchange();

    // These cells need no halo, so the messages travel while they are computed.
    update(2, height - 1, 2, breadth - 1);

    Request.awaitAll(exchange);
    update(1, 1, 1, breadth);
    update(height, height, 1, breadth);
    update(2, height - 1, 1, 1);
    update(2, height - 1, breadth, breadth);

    Field past = now;
    now = next;
    next = past;
  }

  Span rows() {
    return rows;
  }

  Span columns() {
    return columns;
  }

  /** Returns the temperature of one of this block's cells, given by its place on the plate. */
  double temperature(int row, int column) {
    return now.cells[row - rows.first() + 1][column - columns.first() + 1];
  }

  /** Returns the sum of this block's temperatures. */
  double sum() {
    double sum = 0;
    for (int row = 1; row <= rows.length(); row++) {
      for (int column = 1; column <= columns.length(); column++) {
        sum += now.cells[row][column];
      }
    }
    return sum;
  }

  /** Computes the next temperatures of a rectangle, bounds included. */
  private void update(int top, int bottom, int left, int right) {
    for (int row = top; row <= bottom && left <= right; row++) {
      stencil.apply(now.cells, row, left, right + 1, next.cells[row]);
    }
  }

  private int index(int row, int column) {
    return row * width + column;
  }

  /** The temperatures at one time. A message touches only the cells that its data covers. */
  private final class Field {
    private final double[][] cells = new double[rows.length() + 2][width];
    private final Data data = Data.of(cells);
    private final Side[] sides;

    Field(int across) {
      int rank = world.rank();
      int none = Communicator.NO_RANK;
      int above = rank >= across ? rank - across : none;
      int below = rank + across < world.size() ? rank + across : none;
      int left = rank % across > 0 ? rank - 1 : none;
      int right = rank % across < across - 1 ? rank + 1 : none;
      sides =
          new Side[] {
            new Side(above, row(1), row(0)),
            new Side(below, row(rows.length()), row(rows.length() + 1)),
            new Side(left, column(1), column(0)),
            new Side(right, column(columns.length()), column(columns.length() + 1))
          };

      // A receive from NO_RANK leaves its halo alone, so these last at the edges of the plate.
      for (int column = 1; column <= columns.length(); column++) {
        cells[0][column] = TOP_TEMPERATURE;
      }
      for (int row = 1; row <= rows.length(); row++) {
        cells[row][0] = LEFT_TEMPERATURE;
      }
    }

    Request[] startExchange() {
      Request[] requests = new Request[2 * sides.length];
      int count = 0;
      for (Side side : sides) {
        requests[count++] = world.receiveAsync(side.halo(), side.neighbour(), HALO_TAG);
        requests[count++] = world.sendAsync(side.edge(), side.neighbour(), HALO_TAG);
      }
      return requests;
    }

    private Data row(int row) {
      return data.slice(index(row, 1), columns.length());
    }

    /** A column is one cell of each row. */
    private Data column(int column) {
      return data.strided(index(1, column), rows.length(), 1, width);
    }
  }
}
