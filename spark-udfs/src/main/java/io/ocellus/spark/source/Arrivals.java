package io.ocellus.spark.source;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ocellus.spark.commit.Output;
import io.ocellus.spark.files.Entry;
import io.ocellus.spark.files.Folder;
import io.ocellus.spark.files.Listed;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/**
 * The files that a stream has taken, in numbered groups. Each group is {@code N.json} in the
 * checkpoint before Spark hears of it, so a batch that is run again has the same files.
 */
final class Arrivals {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** A stream has one path, and so one root at a time. */
  private record Group(String root, List<Entry> files) {}

  private final Output log;
  private final Configuration conf;
  private final Set<String> taken = new HashSet<>();
  private long count;

  Arrivals(String checkpoint, Configuration conf) throws IOException {
    this.log = new Output(Folder.at(checkpoint, conf));
    this.conf = conf;
    long groups = log.list("").stream().filter(file -> file.name().matches("\\d+\\.json")).count();
    for (; count < groups; count++) {
      read(count).forEach(file -> taken.add(file.path()));
    }
  }

  long count() {
    return count;
  }

  boolean has(Listed file) {
    return taken.contains(file.path());
  }

  void add(List<Listed> files) throws IOException {
    Group group =
        new Group(
            files.get(0).root().describe("") + "/", files.stream().map(Listed::entry).toList());
    log.prepare();
    log.replace(count + ".json", JSON.writeValueAsBytes(group));
    files.forEach(file -> taken.add(file.path()));
    count++;
  }

  /** The files of the groups from one number to just before another. */
  List<Listed> between(long start, long end) throws IOException {
    List<Listed> files = new ArrayList<>();
    for (long number = start; number < end; number++) {
      files.addAll(read(number));
    }
    return files;
  }

  private List<Listed> read(long number) throws IOException {
    byte[] bytes = log.read(number + ".json");
    if (bytes == null) {
      throw new FileNotFoundException(
          "the checkpoint has lost " + log.folder().describe(number + ".json"));
    }
    Group group = JSON.readValue(bytes, Group.class);
    Folder root = Folder.at(group.root(), conf);
    return group.files().stream().map(file -> new Listed(root, file)).toList();
  }
}
