package io.ocellus.jobs.files;

import io.ocellus.codec.ImageFiles;
import io.ocellus.jobs.files.Folder.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * The files under a folder. Each is tried as an image, unless its name marks it as something else.
 *
 * @param skipped how many were not tried
 */
public record Listing(Folder root, List<Entry> images, long skipped) {
  private static final Pattern NO_IMAGE =
      Pattern.compile(
          "(?i)(.*/)?(\\.DS_Store|Thumbs\\.db|desktop\\.ini|_SUCCESS|\\._[^/]*|[^/]*\\.(cls|crc|csv|json|jsonl|md|parquet|tsv|txt|xml|xmp))");
  private static final StructType COLUMNS =
      StructType.fromDDL("path string, key string, content binary, unreadable string");

  /** Opening a file costs about as much as reading this many bytes. */
  private static final long OPEN_BYTES = 16 << 10;

  private static final long LARGEST_PARTITION = 128L << 20;
  private static final int PARTITIONS_PER_CORE = 3;
  private static final long SMALL_FILE = 8 << 20;
  private static final long LARGEST_FILE = Integer.MAX_VALUE - (1 << 16);

  /** Leaves out the output, should it lie inside the input. */
  public static Listing of(Folder input, Folder output) throws IOException {
    if (!input.isFolder()) {
      return new Listing(input.parent(), List.of(new Entry(Folder.name(input.uri()), false, 0)), 0);
    }
    List<Entry> files = new ArrayList<>();
    walk(input, "", new HashSet<>(Set.of(output.canonical(""))), files);
    List<Entry> images =
        files.stream()
            .filter(file -> !NO_IMAGE.matcher(file.key()).matches())
            .sorted(Comparator.comparing(Entry::key))
            .toList();
    return new Listing(input, images, files.size() - images.size());
  }

  /** Whether any of the files starts as an image does. */
  public boolean holdsAnImage() {
    return images.stream()
        .anyMatch(
            file -> {
              try {
                return ImageFiles.extension(head(root, file)) != null;
              } catch (IOException e) {
                return false;
              }
            });
  }

  /** One row for each image: its path, its key, and its content or why that is unreadable. */
  public Dataset<Row> read(SparkSession spark) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    List<List<Entry>> partitions = partitions(context.defaultParallelism());
    Folder folder = root;
    JavaRDD<Row> rows =
        context
            .parallelize(partitions, partitions.size())
            .flatMap(List::iterator)
            .map(file -> read(folder, file));
    return spark.createDataFrame(rows, COLUMNS);
  }

  /** A link may lead back to a folder on the way here, which is not entered again. */
  private static void walk(Folder root, String key, Set<String> closed, List<Entry> files)
      throws IOException {
    String canonical = root.canonical(key);
    if (closed.add(canonical)) {
      for (Entry entry : root.list(key)) {
        if (entry.isFolder()) {
          walk(root, entry.key(), closed, files);
        } else {
          files.add(entry);
        }
      }
      closed.remove(canonical);
    }
  }

  private List<List<Entry>> partitions(int cores) {
    long total = images.stream().mapToLong(file -> file.bytes() + OPEN_BYTES).sum();
    long target = Math.min(LARGEST_PARTITION, total / ((long) cores * PARTITIONS_PER_CORE));
    List<List<Entry>> partitions = new ArrayList<>();
    long bytes = target;
    for (Entry file : images) {
      if (bytes >= target) {
        partitions.add(new ArrayList<>());
        bytes = 0;
      }
      partitions.get(partitions.size() - 1).add(file);
      bytes += file.bytes() + OPEN_BYTES;
    }
    return partitions;
  }

  private static Row read(Folder folder, Entry file) {
    try {
      // Its first bytes are enough to say why a film or an archive is no image.
      if (file.bytes() > SMALL_FILE && ImageFiles.extension(head(folder, file)) == null) {
        return RowFactory.create(folder.describe(file.key()), file.key(), head(folder, file), null);
      }
      if (file.bytes() > LARGEST_FILE) {
        throw new IOException("it is larger than 2 GB");
      }
      return RowFactory.create(
          folder.describe(file.key()), file.key(), folder.read(file.key()), null);
    } catch (IOException e) {
      String why = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
      return RowFactory.create(
          folder.describe(file.key()), file.key(), null, "the file cannot be read: " + why);
    }
  }

  private static byte[] head(Folder folder, Entry file) throws IOException {
    try (InputStream in = folder.open(file.key())) {
      return in.readNBytes(ImageFiles.HEAD_BYTES);
    }
  }
}
