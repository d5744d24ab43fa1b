package io.ocellus.codec.jpeg;

import io.ocellus.image.ImageException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Tells a JPEG that may lack only its end marker from one that has lost picture data. */
final class EndMarker {
  /**
   * A failed download may be filled up with zeros, which would decode as data. So many are dropped.
   */
  private static final int LEAST_FILLING = 4;

  private static final int LAST_COEFFICIENT = 63;

  private EndMarker() {}

  /**
   * The file with the marker, if it lacks that and has begun all its scans; else the same array. A
   * decoder then finds out whether the last scan is whole.
   */
  static byte[] added(byte[] file, Frame frame) {
    int length = file.length;
    if (file[length - 1] == (byte) Segments.END_OF_IMAGE && file[length - 2] == (byte) 0xff) {
      return file;
    }
    // An arithmetic code may end anywhere, so nothing would show a loss.
    if (frame.process() > Segments.PROGRESSIVE || !endsInLastScan(file, frame)) {
      return file;
    }
    int data = length;
    while (file[data - 1] == 0 && file[data - 2] != (byte) 0xff) {
      data--;
    }
    data = length - data < LEAST_FILLING ? length : data;
    byte[] ended = Arrays.copyOf(file, data + (file[data - 1] == (byte) 0xff ? 1 : 2));
    ended[ended.length - 2] = (byte) 0xff;
    ended[ended.length - 1] = (byte) Segments.END_OF_IMAGE;
    return ended;
  }

  private static boolean endsInLastScan(byte[] file, Frame frame) {
    // For each component's id, a bit for each coefficient that a scan completes.
    long[] completed = new long[256];
    Segments segments = new Segments(file);
    try {
      for (int marker = segments.next();
          marker != Segments.END_OF_IMAGE;
          marker = segments.next()) {
        if (marker == Segments.START_OF_SCAN) {
          note(segments.payload(), frame.process() == Segments.PROGRESSIVE, completed);
        }
      }
      return false;
    } catch (ImageException noMoreMarkers) {
      return frame.components().stream().allMatch(component -> completed[component.id()] == -1);
    }
  }

  private static void note(ByteBuffer scan, boolean isProgressive, long[] completed) {
    int band = scan.limit() - 3;
    if (band < 0 || (isProgressive && (scan.get(band + 2) & 15) != 0)) {
      return;
    }
    long bits =
        isProgressive
            ? -1L << scan.get(band) & -1L >>> (LAST_COEFFICIENT - scan.get(band + 1))
            : -1;
    for (int at = 1; at < band; at += 2) {
      completed[scan.get(at) & 0xff] |= bits;
    }
  }
}
