package io.ocellus.spark.web;

import io.ocellus.spark.settings.Setting;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.spark.sql.internal.SQLConf;

/** The settings of {@code img_fetch}. */
public record WebOptions(
    String allow,
    Duration deadline,
    int retries,
    int connections,
    int perHost,
    long maxBytes,
    String userAgent)
    implements Serializable {
  public static WebOptions of(SQLConf conf) {
    return new WebOptions(
        Setting.HTTP_ALLOW.text(
            conf,
            Hosts::isList,
            "a list of names, addresses and ranges, such as 'images.internal,10.0.0.0/8'"),
        Setting.HTTP_DEADLINE.time(conf),
        Setting.HTTP_RETRIES.count(conf, 0),
        Setting.HTTP_CONNECTIONS.count(conf, 1),
        Setting.HTTP_PER_HOST.count(conf, 1),
        Setting.HTTP_MAX_BYTES.bytes(conf),
        Setting.HTTP_USER_AGENT.text(
            conf,
            Pattern.compile("[A-Za-z][ -~]*").asMatchPredicate(),
            "a line of ASCII that starts with a letter"));
  }

  /** What a site may call us, in robots.txt and in a header. */
  List<String> robotNames() {
    return List.of("ocellus", userAgent.toLowerCase(Locale.ROOT).split("[^a-z_-]", -1)[0]);
  }
}
