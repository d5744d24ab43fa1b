package io.ocellus.spark.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hc.client5.http.DnsResolver;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.auth.CredentialsProviderBuilder;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.ProtocolException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.net.URIAuthority;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import org.jspecify.annotations.Nullable;

/**
 * Makes one request at a time on each thread, to an address that may be reached, within a deadline.
 */
final class Http {
  interface Reader<T> {
    T read(ClassicHttpResponse reply) throws IOException;
  }

  private static final int MOST_CODINGS = 3;
  private static final Http1Config LIMITS =
      Http1Config.custom().setMaxLineLength(32 << 10).setMaxHeaderCount(200).build();

  static {
    // At lower levels the client logs headers, and so passwords.
    Configurator.setLevel("org.apache.hc.client5", Level.WARN);
  }

  private final Addresses addresses;
  private final Proxies proxies;
  private final CloseableHttpClient direct;

  /** It connects only to proxies, which are trusted. */
  private final CloseableHttpClient proxied;

  Http(WebOptions options, Network network) {

    this.addresses = new Addresses(network, options);
    this.proxies = new Proxies(network.environment());
    this.direct = client(options, network, addresses);
    this.proxied = client(options, network, SystemDefaultDnsResolver.INSTANCE);
  }

  /** What the reader leaves of the body is not read. */
  @SuppressWarnings("FutureReturnValueIgnored") // The timer's only effect is the cancelling.
  <T> T get(Link link, long nanos, Reader<T> reader) throws FetchFailure {
    Link proxy = proxies.of(link.origin());
    HttpGet request = request(link);
    CompletableFuture<Boolean> isLate = new CompletableFuture<>();
    isLate
        .completeOnTimeout(true, nanos, TimeUnit.NANOSECONDS)
        .thenAccept(
            late -> {
              if (late) {
                request.cancel();
              }
            });
    try {
      addresses.of(link.host(), nanos);
      try (ClassicHttpResponse reply =
          (proxy == null ? direct : proxied).executeOpen(link.origin(), request, context(proxy))) {
        try {
          return reader.read(reply);
        } finally {
          // A body that has been read to its end has given its connection back already.
          request.cancel();
        }
      }
    } catch (UncheckedIOException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw failure(e, isLate.getNow(false));
    } finally {
      isLate.complete(false);
    }
  }

  private FetchFailure failure(Exception cause, boolean isLate) {
    FetchFailure own = ExceptionUtils.throwableOfType(cause, FetchFailure.class);
    if (own != null) {
      return own;
    }
    if (isLate || cause instanceof InterruptedIOException) {
      return FetchFailure.passing(
          FetchFailure.TIMEOUT, "no whole reply has come in time", Duration.ZERO);
    }
    String detail = StringUtils.abbreviate(ExceptionUtils.getRootCauseMessage(cause), 200);
    return cause instanceof SSLPeerUnverifiedException
            || ExceptionUtils.indexOfType(cause, CertificateException.class) >= 0
        ? FetchFailure.lasting("certificate", detail)
        : FetchFailure.passing("connection", detail, Duration.ZERO);
  }

  /** The client stacks a decoder for each, and thousands would overflow the stack. */
  private static void requireFewCodings(HttpResponse reply) throws ProtocolException {
    if (Arrays.stream(reply.getHeaders(HttpHeaders.CONTENT_ENCODING))
            .mapToInt(header -> 1 + StringUtils.countMatches(header.getValue(), ','))
            .sum()
        > MOST_CODINGS) {
      throw new ProtocolException("the reply is compressed too many times over");
    }
  }

  private static HttpGet request(Link link) {
    HttpGet request = new HttpGet(URI.create(link.origin().toURI()));
    request.setAuthority(new URIAuthority(link.origin()));
    request.setPath(link.target());
    request.setHeader(HttpHeaders.ACCEPT, "*/*");
    String credentials = link.credentials();
    if (credentials != null) {
      request.setHeader(
          HttpHeaders.AUTHORIZATION,
          "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
    }
    return request;
  }

  @SuppressWarnings("deprecation") // A route planner would have to find the proxy a second time.
  private static HttpClientContext context(@Nullable Link proxy) {
    HttpClientContext context = HttpClientContext.create();
    context.setRequestConfig(
        RequestConfig.custom()
            .setProtocolUpgradeEnabled(false)
            .setProxy(proxy == null ? null : proxy.origin())
            .build());
    String credentials = proxy == null ? null : proxy.credentials();
    if (proxy != null && credentials != null) {
      String[] parts = credentials.split(":", 2);
      context.setCredentialsProvider(
          CredentialsProviderBuilder.create()
              .add(new AuthScope(proxy.origin()), parts[0], parts[1].toCharArray())
              .build());
    }
    return context;
  }

  private static CloseableHttpClient client(
      WebOptions options, Network network, DnsResolver resolver) {
    return HttpClients.custom()
        .setConnectionManager(
            PoolingHttpClientConnectionManagerBuilder.create()
                .setDnsResolver(resolver)
                .setTlsSocketStrategy(
                    new DefaultClientTlsStrategy(
                        network.tls(), HostnameVerificationPolicy.BUILTIN, null))
                .setConnectionFactory(
                    ManagedHttpClientConnectionFactory.builder().http1Config(LIMITS).build())
                .setMaxConnTotal(options.connections())
                .setMaxConnPerRoute(options.perHost())
                .setDefaultConnectionConfig(
                    ConnectionConfig.custom()
                        // A third, so that a host's other addresses get their turn.
                        .setConnectTimeout(Timeout.of(options.deadline().dividedBy(3)))
                        .setSocketTimeout(Timeout.of(options.deadline()))
                        .setValidateAfterInactivity(TimeValue.ofSeconds(1))
                        .build())
                .build())
        .addResponseInterceptorFirst((reply, body, context) -> requireFewCodings(reply))
        .evictIdleConnections(TimeValue.ofSeconds(10))
        .setUserAgent(options.userAgent())
        .setRetryStrategy(new ResendOnStaleConnection())
        .disableRedirectHandling()
        .disableCookieManagement()
        .disableConnectionState()
        .build();
  }
}
