package io.ocellus.spark.web;

import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.hc.core5.http.HttpHost;
import org.jspecify.annotations.Nullable;

/**
 * The proxy for a URL, by Java's system properties, or else by the environment as curl reads it.
 */
final class Proxies {
  private final Map<String, String> environment;
  private final Hosts direct;

  Proxies(Map<String, String> environment) {
    this.environment = environment;
    this.direct = new Hosts(variable("no_proxy"));
  }

  /** Null if there is none. */
  @Nullable Link of(HttpHost origin) {
    ProxySelector selector = ProxySelector.getDefault();
    for (Proxy proxy :
        selector == null ? List.<Proxy>of() : selector.select(URI.create(origin.toURI()))) {
      if (proxy.type() == Proxy.Type.HTTP && proxy.address() instanceof InetSocketAddress address) {
        return parse(new HttpHost(address.getHostString(), address.getPort()).toURI());
      }
    }
    String url =
        StringUtils.defaultIfEmpty(
            variable(origin.getSchemeName() + "_proxy"), variable("all_proxy"));
    return url.isEmpty() || variable("no_proxy").equals("*") || direct.has(origin.getHostName())
        ? null
        : parse(url.contains("://") ? url : "http://" + url);
  }

  private String variable(String name) {
    return environment
        .getOrDefault(name, environment.getOrDefault(name.toUpperCase(Locale.ROOT), ""))
        .strip();
  }

  private static Link parse(String url) {
    try {
      return Link.of(url);
    } catch (FetchFailure e) {
      throw new IllegalArgumentException(
          "the proxy '%s' cannot be used: %s".formatted(Link.withoutCredentials(url), e.detail()));
    }
  }
}
