package io.ocellus.jobs;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.to_json;

import io.ocellus.spark.sql.ColumnTypes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = "Compute SQL expressions over the column `content` of each image.")
final class RunCommand extends FolderCommand {
  private static final Pattern NAMED = Pattern.compile("(?is)(.+)\\sAS\\s+([a-z]\\w*)\\s*");
  private static final Set<String> INPUT_COLUMNS = Set.of("path", "key", "content", "unreadable");

  @Option(
      names = "--expr",
      required = true,
      paramLabel = "'SQL AS name'",
      description = "A result. It may use the names before it.")
  private List<String> expressions;

  @Option(
      names = "--where",
      paramLabel = "SQL",
      description = "Keep only the rows on which this is true.")
  private @Nullable String condition;

  @Option(
      names = "--keep",
      paramLabel = "COLUMN",
      description = "Also write this column of the input: content or key.")
  private List<String> kept = new ArrayList<>();

  @Override
  void describe(Product product) {
    Set<String> taken = new HashSet<>(INPUT_COLUMNS);
    List<Column> values = new ArrayList<>();
    for (String expression : expressions) {
      Matcher named = NAMED.matcher(expression);
      if (!named.matches() || !taken.add(named.group(2).toLowerCase(Locale.ROOT))) {
        throw new Refusal(
            "--expr must be 'SQL AS name' with a name that is not yet taken, but is '%s'"
                .formatted(expression));
      }
      add(product, named.group(2), product.define(named.group(2), expr(named.group(1))), values);
    }
    for (String name : kept) {
      if (!name.equals("content") && !name.equals("key")) {
        throw new Refusal("--keep is '%s', but must be content or key".formatted(name));
      }
      add(
          product,
          name,
          name.equals("content") ? DataTypes.BinaryType : DataTypes.StringType,
          values);
    }
    if (!values.isEmpty()) {
      product.addFile(
          ".json", to_json(struct(values.toArray(Column[]::new))).cast(DataTypes.BinaryType));
    }
    if (condition != null) {
      if (!product.define("is kept", expr(condition)).equals(DataTypes.BooleanType)) {
        throw new Refusal(
            "--where must be true or false for each row, but is '%s'".formatted(condition));
      }
      product.keepOnly(col("is kept"));
    }
  }

  /** In a folder, images and bytes get a file each, and the other values share one. */
  private static void add(Product product, String name, DataType type, List<Column> values) {
    if (ColumnTypes.isImage(type)) {
      product.addColumn(name, product.encoded("." + name, col(name)));
      return;
    }
    product.addColumn(name, col(name));
    if (type.equals(DataTypes.BinaryType)) {
      product.addFile("." + name, col(name));
    } else {
      values.add(col(name));
    }
  }
}
