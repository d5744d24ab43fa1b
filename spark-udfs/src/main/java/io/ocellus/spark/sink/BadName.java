package io.ocellus.spark.sink;

import io.ocellus.spark.files.Folder;
import io.ocellus.spark.files.Names;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A row cannot be written under its name, though other rows can. */
public final class BadName extends IOException {
  private static final long serialVersionUID = 1L;

  public BadName(String reason) {
    super(reason);
  }

  /** Throws unless a name from the data stays in the output folder, and out of its records. */
  static void check(String name) throws BadName {
    List<String> steps = Arrays.asList(name.split("/", -1));
    if (steps.contains("") || steps.contains(".") || steps.contains("..") || name.contains("%00")) {
      throw new BadName(
          "the name '%s' must be a relative path with no NUL, and no empty, '.' or '..' step"
              .formatted(Names.text(name)));
    }
    if (List.of(Folder.WORK, Output.ERRORS, Output.SUCCESS).contains(steps.get(0))) {
      throw new BadName(
          "the name '%s' is kept for the output's own records".formatted(Names.text(name)));
    }
  }

  /** Throws if two of the rows have one key. */
  public static void requireDistinct(Dataset<Row> rows, Column key) throws BadName {
    for (Row repeated : rows.groupBy(key.as("key")).count().where("count > 1").takeAsList(1)) {
      throw new BadName("two rows have the name '%s'".formatted(repeated.get(0)));
    }
  }
}
