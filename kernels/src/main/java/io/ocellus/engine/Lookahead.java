package io.ocellus.engine;

/**
 * How many batches a run keeps under way. Two are enough unless other processes share the card:
 * they take turns on it, and a batch then outlasts the host's work on the next.
 */
final class Lookahead {
  private static final int MOST = 4;

  /** A batch is late if the wait for it takes more than this part of its time. */
  private static final double LATE = 0.15;

  private static final int LATE_BATCHES = 3;

  private final boolean mayGrow;
  private int depth = 2;
  private int late;
  private boolean isOpen;
  private long lastEnd;

  /** A device that is the host's own processor gains nothing from more. */
  Lookahead(boolean mayGrow) {
    this.mayGrow = mayGrow;
  }

  int depth() {
    return depth;
  }

  /** Nothing is read ahead until a first batch has been taken whole, nor after a failure. */
  int now() {
    return isOpen ? depth : 1;
  }

  void open() {
    isOpen = true;
  }

  void shut() {
    isOpen = false;
  }

  /** The times are in nanoseconds. */
  void waited(long start, long end) {
    if (isOpen && mayGrow) {
      late = end - start > LATE * (end - lastEnd) ? late + 1 : Math.max(0, late - 1);
      if (late == LATE_BATCHES) {
        depth = Math.min(depth + 1, MOST);
        late = 0;
      }
    }
    lastEnd = end;
  }
}
