package io.ocellus.spark.web;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hc.client5.http.utils.DateUtils;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpResponse;

/** What a reply's status and headers mean for a download. */
final class Replies {
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final Set<Integer> WHOLE = Set.of(200, 203);
  private static final Set<Integer> BUSY = Set.of(408, 425, 429);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

  /** {@code none} stands for noindex and nofollow. */
  private static final Set<String> OPT_OUTS =
      Set.of("noai", "noimageai", "noindex", "noimageindex", "none");

  /** A word before a colon names the robot that is meant, unless it is a rule with a value. */
  private static final Pattern ROBOT =
      Pattern.compile("(?!unavailable_after|max-)([a-z][\\w-]*)\\s*:(.*)");

  private Replies() {}

  static boolean hasFile(HttpResponse reply) {
    return WHOLE.contains(reply.getCode());
  }

  /** For a reply with no file: whether it says that there is none to be had. */
  static boolean isAbsent(HttpResponse reply) {
    return !isRedirect(reply) && !isServersFault(reply.getCode());
  }

  /** For a reply with no file. It throws unless that says where the file is. */
  static String redirect(HttpResponse reply) throws FetchFailure {
    if (isRedirect(reply)) {
      return reply.getFirstHeader(HttpHeaders.LOCATION).getValue();
    }
    int code = reply.getCode();
    String word = "http " + code;
    String detail = "the server does not give it";
    if (!isServersFault(code)) {
      throw FetchFailure.lasting(word, detail);
    }
    Duration pause = retryAfter(reply);
    throw pause.compareTo(LONGEST_PAUSE) > 0
        ? FetchFailure.lasting(
            word, "the server asks for a pause of %d s".formatted(pause.toSeconds()))
        : FetchFailure.passing(word, detail, pause);
  }

  static void requireNoOptOut(HttpResponse reply, List<String> ourNames) throws FetchFailure {
    for (Header header : reply.getHeaders("X-Robots-Tag")) {
      boolean isForUs = true;
      for (String part : header.getValue().toLowerCase(Locale.ROOT).split("[,;]", -1)) {
        Matcher robot = ROBOT.matcher(part.strip());
        isForUs = robot.matches() ? ourNames.contains(robot.group(1)) : isForUs;
        for (String rule : StringUtils.split(robot.matches() ? robot.group(2) : part, " :\t")) {
          // In max-image-preview:none, that word is a value.
          if (isForUs
              && OPT_OUTS.contains(rule)
              && !(rule.equals("none") && part.contains("max-"))) {
            throw FetchFailure.lasting("opted out", "its X-Robots-Tag says " + rule);
          }
        }
      }
    }
  }

  private static Duration retryAfter(HttpResponse reply) {
    Header header = reply.getFirstHeader(HttpHeaders.RETRY_AFTER);
    String value = header == null ? "" : header.getValue();
    Instant date = DateUtils.parseStandardDate(value);
    if (date != null) {
      return Duration.between(Instant.now(), date);
    }
    return Duration.ofSeconds(
        value.matches("\\d+") ? NumberUtils.toInt(value, Integer.MAX_VALUE) : 0);
  }

  private static boolean isRedirect(HttpResponse reply) {
    return REDIRECTS.contains(reply.getCode()) && reply.containsHeader(HttpHeaders.LOCATION);
  }

  private static boolean isServersFault(int code) {
    return code >= 500 || BUSY.contains(code);
  }
}
