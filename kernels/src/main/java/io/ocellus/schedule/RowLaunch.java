package io.ocellus.schedule;

import io.ocellus.device.DeviceKernel;
import io.ocellus.device.Plane;
import io.ocellus.device.Work;
import java.util.Comparator;

/**
 * One row's part of a kernel's launch.
 *
 * @param first how many of the row's work-groups are in earlier launches
 */
record RowLaunch(Key key, int first, Work work, Object[] fields) {
  /** Rows share a launch where these are equal. */
  record Key(int node, int step, DeviceKernel kernel, boolean decodes) {}

  /** Nodes follow their inputs, so this order suits every row. */
  static final Comparator<Key> ORDER =
      Comparator.comparingInt(Key::node).thenComparingInt(Key::step);

  /** Where the steps of a slow decode start. */
  static final int FIRST_SLOW_STEP = 1 << 20;

  /** It suits every row too, since a decode's steps are all slow or none. */
  static final Comparator<Key> SLOW_FIRST =
      Comparator.comparingInt(Key::node).thenComparingInt(key -> key.step() ^ FIRST_SLOW_STEP);

  int tableBytes() {
    int words = 1;
    for (Object field : fields) {
      words += field instanceof Plane ? 4 : 1;
    }
    return words * Integer.BYTES;
  }
}
