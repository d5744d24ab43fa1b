package io.ocellus.spark.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.IDN;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.hc.client5.http.utils.URIUtils;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.net.InetAddressUtils;
import org.jspecify.annotations.Nullable;

/** An http or https URL as people write them. No message and no string of it has its password. */
public final class Link {
  /**
   * A URL's scheme, as group 1, and its user and password. Where the URL is malformed, as by a
   * slash in its password, they reach to the last at sign.
   */
  public static final String CREDENTIALS =
      "(?is)^(\\s*https?://)(?:[^/?#]*@|[^/?#:\\[]*:(?!\\d*(?:[/?#]|$)).*@)|^(?!\\s*https?://).*@";

  private static final Pattern SECRET = Pattern.compile(CREDENTIALS);
  private static final Pattern URL =
      Pattern.compile(
          "(?i)(https?)://(?:([^/?#]*)@)?(\\[[^\\]]*\\]|[^/?#:]+)(?::(\\d{0,5}))?([/?][^#]*)?(?:#.*)?");
  private static final Pattern NAME = Pattern.compile("[a-z0-9._-]+");

  /** Programs disagree on which address 0177.1 or 0x7f.1 is, so a proxy might reach another. */
  private static final Pattern ENDS_IN_NUMBER =
      Pattern.compile("(.*\\.)?(\\d+|0x\\p{XDigit}*)\\.?");

  private static final Pattern ILLEGAL =
      Pattern.compile("[^\\w!$&'()*+,./:;=?@~%#-]+|%(?!\\p{XDigit}{2})");

  private final HttpHost origin;
  private final String target;
  private final @Nullable String credentials;

  private Link(HttpHost origin, String target, @Nullable String credentials) {
    this.origin = origin;
    this.target = target;
    this.credentials = credentials;
  }

  public static String withoutCredentials(String url) {
    return SECRET.matcher(url).replaceFirst("$1");
  }

  static Link of(String url) throws FetchFailure {
    Matcher parts = URL.matcher(url.strip());
    if (!parts.matches()) {
      throw FetchFailure.lasting("bad url", "it is no http or https URL");
    }
    String scheme = parts.group(1).toLowerCase(Locale.ROOT);
    int port = StringUtils.isEmpty(parts.group(4)) ? -1 : Integer.parseInt(parts.group(4));
    if (port == 0 || port > Character.MAX_VALUE) {
      throw FetchFailure.lasting("bad url", "its port is out of range");
    }
    String target = escaped(Objects.toString(parts.group(5), ""), UTF_8);
    return new Link(
        new HttpHost(scheme, host(parts.group(3)), port),
        target.startsWith("/") ? target : "/" + target,
        parts.group(2));
  }

  /** Where a redirect leads. Only the same origin is told the password. */
  Link follow(String location) throws FetchFailure {
    Link next;
    try {
      // A header's characters stand for bytes, and an address of IPv6 keeps its brackets.
      String legal =
          escaped(location.strip(), ISO_8859_1).replaceFirst("^([^/]*//)%5B([^/]*)%5D", "$1[$2]");
      next = of(URIUtils.resolve(URI.create(toString()), legal).toString());
    } catch (IllegalArgumentException | FetchFailure e) {
      throw FetchFailure.lasting("redirect", "it leads to no http or https URL");
    }
    return next.origin.equals(origin) && next.credentials == null
        ? new Link(origin, next.target, credentials)
        : next;
  }

  Link robots() {
    return new Link(origin, "/robots.txt", null);
  }

  HttpHost origin() {
    return origin;
  }

  /** A name in ASCII, or an address with no brackets. */
  String host() {
    return origin.getHostName();
  }

  /** The path and the query. */
  String target() {
    return target;
  }

  /** The user and the password, with a colon between them; null if it has none. */
  @Nullable String credentials() {
    if (credentials == null) {
      return null;
    }
    String plain = URLDecoder.decode(escaped(credentials, UTF_8).replace("+", "%2B"), UTF_8);
    return plain.contains(":") ? plain : plain + ":";
  }

  @Override
  public String toString() {
    return origin.toURI() + target;
  }

  private static String host(String written) throws FetchFailure {
    if (InetAddressUtils.isIPv6URLBracketed(written) && !written.contains("%")) {
      return written.substring(1, written.length() - 1);
    }
    String name;
    try {
      name = IDN.toASCII(written, IDN.ALLOW_UNASSIGNED).toLowerCase(Locale.ROOT);
    } catch (IllegalArgumentException e) {
      name = "";
    }
    if (!NAME.matcher(name).matches()
        || (ENDS_IN_NUMBER.matcher(name).matches() && !Hosts.isDottedQuad(name))) {
      throw FetchFailure.lasting("bad url", "its host is neither a name nor an address");
    }
    return name;
  }

  private static String escaped(String text, Charset charset) {
    HexFormat hex = HexFormat.of().withPrefix("%").withUpperCase();
    return ILLEGAL.matcher(text).replaceAll(run -> hex.formatHex(run.group().getBytes(charset)));
  }
}
