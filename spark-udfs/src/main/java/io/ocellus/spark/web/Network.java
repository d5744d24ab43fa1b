package io.ocellus.spark.web;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.Security;
import java.time.Duration;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hc.core5.ssl.SSLContexts;

/**
 * What a download takes from the machine.
 *
 * @param failuresLast how long the resolver repeats a failure without asking again
 */
record Network(
    Resolver resolver, Duration failuresLast, Map<String, String> environment, SSLContext tls) {
  interface Resolver {
    InetAddress[] addressesOf(String host) throws UnknownHostException;
  }

  static Network system() {
    int seconds = NumberUtils.toInt(Security.getProperty("networkaddress.cache.negative.ttl"));
    return new Network(
        InetAddress::getAllByName,
        Duration.ofSeconds(Math.max(0, seconds)),
        System.getenv(),
        SSLContexts.createSystemDefault());
  }
}
