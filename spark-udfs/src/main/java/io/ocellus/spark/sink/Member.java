package io.ocellus.spark.sink;

import io.ocellus.codec.formats.ImageFiles;
import io.ocellus.spark.files.Kind;
import io.ocellus.spark.sql.ColumnTypes;
import java.io.Serializable;
import java.util.Locale;
import java.util.Set;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * How a column of bytes is named beside its row's key.
 *
 * @param name what follows the key and a dot; it may be empty
 * @param column the name that it was given, with no extension added
 * @param numbers the column's type, if it stays numbers until they become an {@link Npy} file
 */
public record Member(String name, Naming naming, String column, @Nullable DataType numbers)
    implements Serializable {
  /** Where the rest of a file's name comes from. */
  public enum Naming {
    AS_IT_IS,
    /** An image's bytes give its extension. */
    BY_CONTENT,
    /** The column is a map, with a file for each entry. */
    BY_ENTRY,
    /** Likewise, but other columns replace its entries. */
    SAMPLE
  }

  /** The column with a sample's files. */
  public static final String FILES = "files";

  /** Stands in for an empty name where that would replace one of a sample's files. */
  private static final String RESULT = ".result";

  /** Stored outputs have a second extension after these, and a resumed write must fit them. */
  private static final Set<String> NO_EXTENSIONS =
      Set.of("avif", "heic", "heif", "j2k", "jfif", "jp2");

  private Member(String name, Naming naming, String column) {
    this(name, naming, column, null);
  }

  /** The member for a column. A name that is an extension, such as {@code txt}, gets no other. */
  public static Member of(String name, DataType type) {
    if (isFiles(type)) {
      return new Member(name, name.equalsIgnoreCase(FILES) ? Naming.SAMPLE : Naming.BY_ENTRY, name);
    }
    if (Set.of("npy", "npz", "parquet").contains(Kind.extension(name)) && !holdsFiles(type)) {
      DataType numbers = Kind.extension(name).equals("npy") ? Npy.storedAs(type) : null;
      if (numbers == null && !type.equals(DataTypes.NullType)) {
        throw new IllegalArgumentException(
            "'%s' is of the type %s, but must be bytes or, for npy, numbers or a tensor"
                .formatted(name, type.simpleString()));
      }
      return new Member(name, Naming.AS_IT_IS, name, numbers);
    }
    if (isExtension(name)) {
      return new Member(name, Naming.AS_IT_IS, name);
    }
    if (holdsFiles(type)) {
      return new Member(name, Naming.BY_CONTENT, name);
    }
    return new Member(name + (isNested(type) ? ".json" : ".txt"), Naming.AS_IT_IS, name);
  }

  public static boolean isExtension(String name) {
    String extension = Kind.extension(name);
    return Kind.of("x." + name) == Kind.SIDECAR
        || (Kind.isImageExtension(extension) && !NO_EXTENSIONS.contains(extension));
  }

  /** Whether values of this type are files already, or become files by being encoded. */
  public static boolean holdsFiles(DataType type) {
    return type.equals(DataTypes.BinaryType)
        || ColumnTypes.isImage(type)
        || ColumnTypes.isNamedFile(type)
        || isFiles(type);
  }

  /** A column's name as Spark's parser takes it. */
  public static String quoted(String column) {
    return "`" + column.replace("`", "``") + "`";
  }

  /** Whether this column's file can have that suffix. A map's could have any, and says no. */
  boolean gives(String suffix) {
    String own = "." + name;
    return naming != Naming.BY_ENTRY
        && naming != Naming.SAMPLE
        && (suffix.equals(own)
            || (naming == Naming.BY_CONTENT
                && suffix.startsWith(own + ".")
                && Kind.isImageExtension(suffix.substring(own.length() + 1))));
  }

  /** Whether that suffix may be of this column's file. */
  boolean mayGive(String suffix) {
    return naming == Naming.BY_ENTRY
        || naming == Naming.SAMPLE
        || (suffix.toLowerCase(Locale.ROOT) + ".").startsWith(entry() + ".");
  }

  /** Beside a sample's files with these suffixes. */
  String suffix(byte[] bytes, Set<String> sample) {
    if (sample.contains(entry())) {
      return entry();
    }
    String extension = naming == Naming.BY_CONTENT ? ImageFiles.extension(bytes) : null;
    String end = extension == null ? "" : "." + extension;
    if (name.isEmpty()) {
      return sample.contains(end) ? RESULT + end : end;
    }
    return "." + name + end;
  }

  /** The suffix of the sample's file that it replaces. */
  String entry() {
    return "." + column.toLowerCase(Locale.ROOT);
  }

  public static boolean isNested(DataType type) {
    return type instanceof StructType || type instanceof ArrayType || type instanceof MapType;
  }

  private static boolean isFiles(DataType type) {
    return type instanceof MapType map
        && map.keyType().equals(DataTypes.StringType)
        && map.valueType().equals(DataTypes.BinaryType);
  }
}
