package io.ocellus.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import io.ocellus.spark.commit.Output;
import io.ocellus.spark.sink.ErrorList;
import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Sums up a job's lists of errors. */
final class Reasons {
  private static final int SHOWN = 3;

  /** What differs between errors of one kind: names in quotes, and numbers other than a status. */
  private static final Pattern PARTICULARS = Pattern.compile("(?s)'.*'|(?<!^http |\\d)\\d+");

  private record Count(String example, long rows) {}

  private Reasons() {}

  /** A line for each, with its count. */
  static List<String> commonest(Output output) throws IOException {
    Map<String, Count> counts = new LinkedHashMap<>();
    long all = 0;
    for (JsonNode line : ErrorList.first(output)) {
      String reason = line.path("reason").asText();
      counts.merge(
          PARTICULARS.matcher(reason).replaceAll(""),
          new Count(reason, 1),
          (first, next) -> new Count(first.example(), first.rows() + 1));
      all++;
    }
    String among =
        all < ErrorList.MOST_READ ? "" : String.format(Locale.ROOT, " of the first %,d", all);
    return counts.values().stream()
        .sorted(Comparator.comparingLong(count -> -count.rows()))
        .limit(SHOWN)
        // A file's name could hold a terminal's codes.
        .map(
            count ->
                String.format(
                    Locale.ROOT,
                    "  %,d%s like: %s",
                    count.rows(),
                    among,
                    count.example().replaceAll("\\p{Cc}", " ")))
        .toList();
  }
}
