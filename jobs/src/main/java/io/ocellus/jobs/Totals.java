package io.ocellus.jobs;

import java.io.Serializable;
import java.util.Locale;

/** What became of some inputs. */
record Totals(long outputs, long errors, long skipped, long dropped) implements Serializable {
  static final Totals NONE = new Totals(0, 0, 0, 0);
  static final Totals OUTPUT = new Totals(1, 0, 0, 0);
  static final Totals ERROR = new Totals(0, 1, 0, 0);
  static final Totals SKIPPED = new Totals(0, 0, 1, 0);
  static final Totals DROPPED = new Totals(0, 0, 0, 1);

  Totals plus(Totals other) {
    return new Totals(
        outputs + other.outputs,
        errors + other.errors,
        skipped + other.skipped,
        dropped + other.dropped);
  }

  String summary() {
    return String.format(
        Locale.ROOT,
        "%,d outputs + %,d errors + %,d skipped%s = %,d inputs",
        outputs,
        errors,
        skipped,
        dropped == 0 ? "" : String.format(Locale.ROOT, " + %,d dropped by --where", dropped),
        outputs + errors + skipped + dropped);
  }
}
