package io.ocellus.spark.duplicates;

import static org.apache.spark.sql.functions.hex;
import static org.apache.spark.sql.functions.lpad;
import static org.apache.spark.sql.functions.unhex;

import org.apache.spark.sql.Column;

/** A hash is its own signature. */
record OfHashes(int distance, boolean isLong) implements Likeness {
  @Override
  public Column signature(Column hash) {
    return isLong ? unhex(lpad(hex(hash), 2 * Long.BYTES, "0")) : hash;
  }

  @Override
  public void checkLengths(int shortest, int longest) {
    if (shortest != longest) {
      throw new IllegalArgumentException(
          "duplicates needs hashes of one length, but they have from %d to %d bytes; if they are files, give it try_img_decode of the column"
              .formatted(shortest, longest));
    }
  }
}
