package io.ocellus.spark.files;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.commons.lang3.StringUtils;

/** WebDataset's way to name many shards, which is the shell's: {@code data-{000..123}.tar}. */
final class Braces {
  private static final int MOST_NAMES = 1_000_000;
  private static final Pattern RANGE = Pattern.compile("\\{(\\d{1,18})\\.\\.(\\d{1,18})}");

  /** A range or a choice, with no braces inside it. */
  private static final Pattern INNERMOST = Pattern.compile(RANGE + "|\\{([^{},]*,[^{}]*)}");

  private Braces() {}

  /** A path with only choices is a glob, of which some may be missing. */
  static boolean hasRange(String path) {
    return RANGE.matcher(path).find();
  }

  static Set<String> expand(String path) throws IOException {
    Set<String> names = Set.of(path);
    while (names.stream().anyMatch(INNERMOST.asPredicate())) {
      Set<String> longer = new LinkedHashSet<>();
      for (String name : names) {
        Matcher braces = INNERMOST.matcher(name);
        if (!braces.find()) {
          longer.add(name);
          continue;
        }
        for (String word : words(braces)) {
          longer.add(name.substring(0, braces.start()) + word + name.substring(braces.end()));
        }
        if (longer.size() > MOST_NAMES) {
          throw new IOException("the braces in %s give over a million names".formatted(path));
        }
      }
      names = longer;
    }
    return names;
  }

  private static List<String> words(Matcher braces) {
    if (braces.group(3) != null) {
      return List.of(braces.group(3).split(",", -1));
    }
    String from = braces.group(1);
    String to = braces.group(2);
    int digits =
        from.matches("0.+") || to.matches("0.+") ? Math.max(from.length(), to.length()) : 0;
    long one = Long.parseLong(from);
    long other = Long.parseLong(to);
    return LongStream.rangeClosed(Math.min(one, other), Math.max(one, other))
        .limit(MOST_NAMES + 1)
        .mapToObj(number -> StringUtils.leftPad(Long.toString(number), digits, '0'))
        .toList();
  }
}
