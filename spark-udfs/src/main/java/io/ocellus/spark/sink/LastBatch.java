package io.ocellus.spark.sink;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ocellus.spark.commit.Output;
import io.ocellus.spark.files.Folder;
import io.ocellus.spark.files.Names;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * How far a streaming query has come in an output. Spark gives a batch again if it was stopped
 * before it had noted that batch's end.
 *
 * @param write the batch's number in the ledger
 */
record LastBatch(long batch, int write, boolean whole) {
  private static final ObjectMapper JSON = new ObjectMapper();

  static @Nullable LastBatch of(Output output, String query) throws IOException {
    byte[] bytes = output.read(name(query));
    return bytes == null ? null : JSON.readValue(bytes, LastBatch.class);
  }

  void save(Output output, String query) throws IOException {
    output.replace(name(query), JSON.writeValueAsBytes(this));
  }

  private static String name(String query) {
    return Folder.WORK + "/stream-" + Names.of(query) + ".json";
  }
}
