package io.ocellus.spark.sink;

import io.ocellus.spark.commit.Ledger;
import java.util.Locale;

/** Who calls the {@link Sink}. */
public enum Caller {
  /**
   * The format {@code ocellus}. A row that cannot be written fails the write, and one with only
   * NULL is left out. A folder may get many writes, and keeps their ledger.
   */
  DATA_FRAME,
  /**
   * A command, which lists both kinds of row as errors. However often it is resumed, it is its
   * folder's only write, and it leaves no ledger.
   */
  COMMAND,

  /**
   * The command {@code fetch}. It lists errors as the others do, but with their keys. Each resume
   * is a write of its own, for the rows that neither the ledger nor those lists hold.
   */
  FETCH;

  /** How the names of a part's shards and lists start. */
  public String stem(int write, int part) {
    return this == COMMAND
        ? String.format(Locale.ROOT, "part-%05d", part)
        : Ledger.part(write, part);
  }
}
