package io.gangway.analysis.model;

/** What PERUSE measured of sends and receives. A row begins when its request was activated. */
public final class Transfers extends Table {
  private static final int MATCHED = 8;
  private static final int LAST_PIECE = 16;
  private static final int COMPLETED = 24;
  private static final int UNEXPECTED = 32;

  Transfers(Scratch scratch) {
    super(scratch, 40, 4);
  }

  /** Appends a transfer of which only the activation is known. */
  public int add(long activated) {
    int row = addRow(activated);
    setLong(row, MATCHED, NEVER);
    setLong(row, LAST_PIECE, NEVER);
    setLong(row, COMPLETED, NEVER);
    return row;
  }

  /** Takes in one event of the row's request. */
  public void record(int row, PeruseEvent event, long time) {
    if (event.showsMatch() && matched(row) == NEVER) {
      setLong(row, MATCHED, time);
    }
    switch (event) {
      case REQ_MATCH_UNEX -> setInt(row, UNEXPECTED, 1);
      case REQ_XFER_CONTINUE -> setLong(row, LAST_PIECE, time);
      case REQ_XFER_END, REQ_COMPLETE -> setLong(row, COMPLETED, time);
      default -> {}
    }
  }

  /** Returns when a receive met its message, or a send began to move. */
  public long matched(int row) {
    return getLong(row, MATCHED);
  }

  public long lastPiece(int row) {
    return getLong(row, LAST_PIECE);
  }

  public long completed(int row) {
    return getLong(row, COMPLETED);
  }

  /** Tells whether the message had arrived before its receive was posted. */
  public boolean unexpected(int row) {
    return getInt(row, UNEXPECTED) != 0;
  }
}
