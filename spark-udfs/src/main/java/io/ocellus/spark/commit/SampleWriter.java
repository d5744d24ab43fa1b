package io.ocellus.spark.commit;

import java.io.IOException;
import java.util.Map;

/** Writes rows that are files, by the text that follows their names. */
public interface SampleWriter extends RowWriter<Map<String, byte[]>> {
  /**
   * The rows that follow go into this subfolder of the output.
   *
   * @param folder as text, with a slash at its end
   */
  void enter(String folder) throws IOException;
}
