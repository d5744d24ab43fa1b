package io.ocellus.jobs;

import static io.ocellus.spark.duplicates.Grouping.GROUP;
import static io.ocellus.spark.duplicates.Grouping.KEEP;
import static io.ocellus.spark.duplicates.Grouping.KEY;
import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.row_number;

import io.ocellus.spark.duplicates.Grouping;
import io.ocellus.spark.sink.Member;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;

/**
 * One HTML file that shows the largest groups of duplicates.
 *
 * @param thumbnails JPEG files, by key
 */
record GroupsPage(List<Group> groups, Map<String, byte[]> thumbnails) {
  private static final int MOST_GROUPS = 50;
  private static final int MOST_MEMBERS = 8;

  private static final String THUMBNAIL =
      "try_img(img_encode(img_fit(img_flatten(content), 160, 160), 'jpeg', 80))";

  private static final String HEAD =
      """
      <!doctype html>
      <html lang="en">
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
      <title>Duplicates</title>
      <style>
      body { font: 14px sans-serif; margin: 2em }
      figure { display: inline-block; vertical-align: top; width: 160px; margin: 0 8px 8px 0; padding: 4px; overflow-wrap: anywhere }
      figure:first-of-type { outline: 2px solid seagreen }
      </style>
      <h1>Duplicates</h1>
      """;

  /** The keys are those that are shown, and the first is kept. */
  record Group(long size, List<String> keys) {}

  static GroupsPage of(Grouping grouping) {
    Dataset<Row> largest =
        grouping
            .rows()
            .groupBy(GROUP)
            .count()
            .where("count > 1")
            .sort(col("count").desc(), col(GROUP))
            .limit(MOST_GROUPS);
    Column place = row_number().over(Window.partitionBy(GROUP).orderBy(col(KEEP).desc(), col(KEY)));
    List<Row> members =
        grouping
            .rows()
            .join(largest, GROUP)
            .withColumn("place", place)
            .where(col("place").leq(MOST_MEMBERS))
            .sort(col("count").desc(), col(GROUP), col("place"))
            .select(col(GROUP).cast("string"), col("count"), col(KEY).cast("string"))
            .collectAsList();
    return new GroupsPage(
        members.stream()
            .collect(
                Collectors.groupingBy(
                    row -> row.getString(0), LinkedHashMap::new, Collectors.toList()))
            .values()
            .stream()
            .map(
                rows ->
                    new Group(
                        rows.get(0).getLong(1),
                        rows.stream().map(row -> row.getString(2)).toList()))
            .toList(),
        Map.of());
  }

  /** From the rows of an {@link Input}. */
  GroupsPage withPictures(Dataset<Row> input, String keyColumn) {
    Column key = col(Member.quoted(keyColumn)).cast("string");
    Object[] shown = groups.stream().flatMap(group -> group.keys().stream()).toArray();
    Map<String, byte[]> found = new HashMap<>();
    for (Row row : input.where(key.isin(shown)).select(key, expr(THUMBNAIL)).collectAsList()) {
      if (!row.isNullAt(1)) {
        found.put(row.getString(0), row.getAs(1));
      }
    }
    return new GroupsPage(groups, found);
  }

  String html(String summary) {
    StringBuilder html = new StringBuilder(HEAD).append("<p>").append(summary).append(".</p>\n");
    html.append(
        groups.isEmpty()
            ? "<p>No row is a copy of another.</p>\n"
            : "<p>These are the largest groups. The framed row of each is kept.</p>\n");
    for (Group group : groups) {
      html.append(String.format(Locale.ROOT, "<section><h2>%,d rows</h2>\n", group.size()));
      group.keys().forEach(key -> html.append(figure(key)));
      html.append("</section>\n");
    }
    return html.append("</html>\n").toString();
  }

  private String figure(String key) {
    byte[] file = thumbnails.get(key);
    String image =
        file == null
            ? ""
            : "<img alt=\"\" src=\"data:image/jpeg;base64,%s\">"
                .formatted(Base64.getEncoder().encodeToString(file));
    return "<figure>%s<figcaption>%s</figcaption></figure>\n".formatted(image, escapeHtml4(key));
  }
}
