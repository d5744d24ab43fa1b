package io.ocellus.spark.files;

import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;

/** Which files make a sample, in a folder and in a shard. */
public final class SampleNames {
  private static final String MARK = "ocellus.sampleKey";
  private static final String DOT = "%2E";

  /** What a job lists there belongs to no sample of its output. */
  private static final Pattern ERROR_LIST = Pattern.compile("(.*/)?_errors/[^/]*\\.json");

  private SampleNames() {}

  /** The name as text, up to its last dot. A dot at either end starts no extension. */
  public static String key(Entry file) {
    String name = Names.text(file.name());
    int dot = name.lastIndexOf('.');
    return dot > name.lastIndexOf('/') + 1 && dot < name.length() - 1
        ? name.substring(0, dot)
        : name;
  }

  /** WebDataset's key, with the dots that {@link #inShard} has hidden. */
  public static String key(Shard.Member member) {
    String key = member.key();
    int last = key.lastIndexOf('/') + 1;
    return key.substring(0, last) + key.substring(last).replace(DOT, ".");
  }

  public static String extension(Entry file) {
    String name = Names.text(file.name());
    return name.substring(Math.min(key(file).length() + 1, name.length())).toLowerCase(Locale.ROOT);
  }

  public static String extension(Shard.Member member) {
    return member.extension().toLowerCase(Locale.ROOT);
  }

  public static boolean isLitter(String name) {
    return Kind.of(name) == Kind.LITTER || ERROR_LIST.matcher(name).matches();
  }

  /** A key that WebDataset's readers do not cut short. */
  public static Column inShard(Column key) {
    return functions.regexp_replace(key, "\\.(?=[^/]*\\z)", DOT);
  }

  /** Tells a column of samples' keys from others, whose dots go into a shard as they are. */
  public static Metadata mark() {
    return new MetadataBuilder().putBoolean(MARK, true).build();
  }

  public static boolean isMarked(StructField column) {
    return column.metadata().contains(MARK);
  }
}
