package io.ocellus.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.ocellus.spark.files.Folder;
import io.ocellus.spark.sink.Output;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What lets a job be resumed: {@code _ocellus/job.json}, and {@code _ocellus/done/PART.json} for
 * each finished part. At the end, {@code _SUCCESS} takes their place.
 */
record Journal(Output output) implements Serializable {
  private static final String JOB = Folder.WORK + "/job.json";
  private static final String DONE = Folder.WORK + "/done";
  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * @param cores and {@code partBytes} deal the input to the parts, the same way on any cluster
   * @param input its fingerprint
   * @param totals once the job is finished
   */
  record Job(
      int version,
      Map<String, String> arguments,
      int cores,
      long partBytes,
      String input,
      @Nullable Totals totals) {
    static final int VERSION = 1;
  }

  /** Null if no job has written here. */
  @Nullable Job job() throws IOException {
    for (String name : List.of(Output.SUCCESS, JOB)) {
      // Spark's own writers leave an empty mark.
      if (output.folder().exists(name) && output.folder().entry(name).bytes() > 0) {
        JsonNode job = JSON.readTree(output.folder().read(name));
        if (job.path("version").asInt() == Job.VERSION) {
          return JSON.treeToValue(job, Job.class);
        }
      }
    }
    return null;
  }

  void begin(Job job) throws IOException {
    output.begin();
    if (!output.folder().exists(JOB)) {
      output.replace(JOB, JSON.writeValueAsBytes(job));
    }
    output.folder().makeFolder(DONE);
  }

  void markDone(int part, Totals totals) throws IOException {
    output.replace(DONE + "/" + part + ".json", JSON.writeValueAsBytes(totals));
  }

  Map<Integer, Totals> done() throws IOException {
    Map<Integer, Totals> done = new HashMap<>();
    for (Folder.Entry mark : output.folder().list(DONE)) {
      Matcher part = Pattern.compile(".*/(\\d+)\\.json").matcher(mark.name());
      if (part.matches()) {
        done.put(
            Integer.valueOf(part.group(1)),
            JSON.readValue(output.folder().read(mark.name()), Totals.class));
      }
    }
    return done;
  }

  void finish(Job job, Totals totals) throws IOException {
    output.finish(
        JSON.writeValueAsBytes(
            new Job(
                job.version(),
                job.arguments(),
                job.cores(),
                job.partBytes(),
                job.input(),
                totals)));
    output.tidy(Folder.WORK);
  }
}
