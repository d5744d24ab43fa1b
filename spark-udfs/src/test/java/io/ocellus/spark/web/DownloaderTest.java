package io.ocellus.spark.web;

import static io.ocellus.testing.WebServer.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.ocellus.testing.WebServer;
import io.ocellus.testing.WebServer.Page;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.ssl.SSLContexts;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Against servers on loopback addresses. Every name leads to the first. */
@Tag("one-line")
@Timeout(60)
class DownloaderTest {
  private static final byte[] NOTHING = {};
  private static final Page OK = reply(200, bytes("ok"));

  private final WebServer site = new WebServer("127.0.0.1");
  private final WebServer other = new WebServer("127.0.0.2");
  private final List<String> lookUps = new CopyOnWriteArrayList<>();
  private String allow = "127.0.0.0/8";
  private Duration deadline = Duration.ofSeconds(20);
  private int retries;
  private Map<String, String> environment = Map.of();
  private SSLContext tls = SSLContexts.createDefault();
  private Downloader downloader;

  @AfterEach
  void stop() {
    site.close();
    other.close();
  }

  @Test
  void aFailedLookUpIsTriedAgainAndASoundOneIsShared() {
    retries = 1;
    String url = site.page("/a", OK).replace("127.0.0.1", "flaky.test");
    assertThat(all(30, url)).containsOnly("ok");
    assertThat(lookUps).containsExactly("flaky.test", "flaky.test");
    assertThat(site.requests).containsOnlyOnce("/robots.txt");
    assertThat(get("http://gone.test/a")).startsWith("dns: ");
  }

  @Test
  void onlyFaultsThatMayPassAreTriedAgain() {
    retries = 2;
    List<Long> times = new CopyOnWriteArrayList<>();
    Page busy =
        (exchange, visit) -> {
          times.add(System.nanoTime());
          (visit == 1 ? reply(429, NOTHING, "Retry-After", "2") : OK).serve(exchange, visit);
        };
    Page cut =
        (exchange, visit) -> {
          exchange.sendResponseHeaders(200, visit == 1 ? 9 : 2);
          exchange.getResponseBody().write(bytes("ok"));
        };
    List<String> results =
        List.of(
                site.page("/busy", busy),
                site.page("/cut", cut),
                site.page("/broken", reply(503, NOTHING)),
                site.page(
                    "/closed", reply(503, NOTHING, "Retry-After", "Fri, 31 Dec 2100 00:00:00 GMT")),
                site.url("/gone"))
            .stream()
            .map(this::start)
            .toList()
            .stream()
            .map(result -> result.join().split(":", -1)[0])
            .toList();
    assertThat(results).containsExactly("ok", "ok", "http 503", "http 503", "http 404");
    assertThat(Duration.ofNanos(times.get(1) - times.get(0))).isGreaterThan(Duration.ofSeconds(2));
    assertThat(site.requests)
        .containsOnlyOnce("/closed", "/gone")
        .filteredOn("/broken"::equals)
        .hasSize(3);
  }

  @Test
  void aHostThatAsksForAPauseGetsIt() {
    retries = 1;
    AtomicInteger refused = new AtomicInteger();
    AtomicLong opens = new AtomicLong();
    Page limited =
        (exchange, visit) -> {
          opens.compareAndSet(0, System.currentTimeMillis() + 1000);
          boolean isEarly = System.currentTimeMillis() < opens.get();
          refused.addAndGet(isEarly ? 1 : 0);
          (isEarly ? reply(429, NOTHING, "Retry-After", "1") : OK).serve(exchange, visit);
        };
    assertThat(all(20, site.page("/a", limited))).containsOnly("ok");
    assertThat(refused).hasValueBetween(1, 2);
  }

  @Test
  void aConnectionThatWasClosedWhileIdleCostsNoTry() {
    assertThat(get(site.page("/a", OK))).isEqualTo("ok");
    Page hangsUp =
        (exchange, visit) -> {
          if (visit > 1) {
            OK.serve(exchange, visit);
          }
        };
    assertThat(get(site.page("/b", hangsUp))).isEqualTo("ok");
    assertThat(get(site.page("/c", (exchange, visit) -> {}))).startsWith("connection");
  }

  @Test
  void aReplyWithThousandsOfCodingsIsRefused() {
    String codings = "gzip,".repeat(6000);
    assertThat(get(site.page("/a", reply(200, bytes("ok"), "Content-Encoding", codings))))
        .contains("too many times");
  }

  @Test
  void theDeadlineEndsWhatTricklesInTheBodyTheRedirectsOrTheHandshake() throws Exception {
    deadline = Duration.ofSeconds(1);
    Page drops =
        (exchange, visit) -> {
          exchange.sendResponseHeaders(200, 0);
          while (true) {
            exchange.getResponseBody().write(0);
            exchange.getResponseBody().flush();
            Thread.sleep(50);
          }
        };
    Page circle =
        (exchange, visit) -> {
          Thread.sleep(400);
          reply(302, NOTHING, "Location", "circle").serve(exchange, visit);
        };
    assertThat(get(site.page("/drops", drops))).startsWith("timeout");
    assertThat(get(site.page("/circle", circle))).startsWith("timeout");
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getAllByName("127.0.0.1")[0])) {
      CompletableFuture<String> result = start("https://127.0.0.1:" + listener.getLocalPort());
      try (Socket socket = listener.accept()) {
        socket.getOutputStream().write(new byte[] {22, 3, 3, 16, 0});
        while (!result.isDone()) {
          socket.getOutputStream().write(0);
          Thread.sleep(50);
        }
      } catch (IOException closed) {
        // The client has hung up.
      }
      assertThat(result.join()).startsWith("timeout");
    }
  }

  @Test
  void aHostGetsFewRequestsAtOnceAndHoldsUpNoOther() throws InterruptedException {
    CountDownLatch full = new CountDownLatch(2);
    CountDownLatch release = new CountDownLatch(1);
    AtomicInteger held = new AtomicInteger();
    String slow =
        site.page(
            "/slow",
            (exchange, visit) -> {
              held.incrementAndGet();
              full.countDown();
              release.await();
              OK.serve(exchange, visit);
            });
    List<CompletableFuture<String>> waiting =
        IntStream.range(0, 20).mapToObj(i -> start(slow)).toList();
    full.await();
    assertThat(all(20, other.page("/a", OK))).containsOnly("ok");
    assertThat(held).hasValue(2);
    release.countDown();
    assertThat(waiting).extracting(CompletableFuture::join).containsOnly("ok");
  }

  @Test
  void whatWaitsForAHostThatOnlyTimesOutIsGivenUp() {
    HostQueues queues = new HostQueues(1, 1);
    CountDownLatch queued = new CountDownLatch(1);
    AtomicInteger made = new AtomicInteger();
    List<CompletableFuture<Object>> results =
        IntStream.range(0, 500)
            .mapToObj(
                ticket ->
                    queues.submit(
                        "a.test",
                        ticket,
                        () -> {
                          queued.await();
                          made.incrementAndGet();
                          throw FetchFailure.passing(FetchFailure.TIMEOUT, "", Duration.ZERO);
                        }))
            .toList();
    queued.countDown();
    assertThat(results).allSatisfy(result -> assertThat(result).failsWithin(deadline));
    assertThat(made).hasValue(100);
  }

  @Test
  void robotsTxtAndItsHeaderAreObeyed() {
    site.page(
        "/robots.txt",
        reply(200, bytes("User-agent: *\nDisallow: /\n\nUser-agent: Sorter\nDisallow: /private")));
    assertThat(get(site.page("/private/a", OK))).startsWith("opted out");
    assertThat(get(other.page("/to", reply(301, NOTHING, "Location", site.url("/private/a")))))
        .startsWith("opted out");
    assertThat(site.requests).containsExactly("/robots.txt");
    List<String> optOuts =
        List.of(
            "noai",
            "NoImageAI",
            "nofollow, noindex",
            "ocellus: noimageindex",
            "none",
            "unavailable_after: Fri, 25 Jun 2100 15:00:00 GMT, noai",
            "other: nofollow, sorter: noai");
    List<String> others = List.of("nofollow", "other: nofollow, noindex", "max-image-preview:none");
    for (String tag :
        IntStream.range(0, 2)
            .mapToObj(i -> i == 0 ? optOuts : others)
            .flatMap(List::stream)
            .toList()) {
      assertThat(get(site.page("/a", reply(200, bytes("ok"), "X-Robots-Tag", tag))))
          .as(tag)
          .startsWith(optOuts.contains(tag) ? "opted out" : "ok");
    }
  }

  @Test
  void aSiteThatCannotTellItsRulesIsNotAsked() {
    site.page("/robots.txt", reply(500, NOTHING));
    assertThat(get(site.page("/a", OK))).startsWith("http 500").contains("robots.txt");
    assertThat(site.requests).containsExactly("/robots.txt");
  }

  @Test
  void noNameAndNoRedirectLeadsToAnAddressThatIsNotAllowed() {
    allow = "shop.test";
    String named = site.page("/a", OK).replace("127.0.0.1", "%s");
    assertThat(get(site.url("/a"))).startsWith("blocked");
    assertThat(get(named.formatted("inner.test"))).startsWith("blocked");
    assertThat(site.requests).isEmpty();
    for (String target : List.of(other.page("/a", OK), "file:///etc/hostname")) {
      site.page("/a", reply(302, NOTHING, "Location", target));
      assertThat(get(named.formatted("shop.test")))
          .startsWith(target.startsWith("file") ? "redirect" : "blocked");
    }
    assertThat(other.requests).isEmpty();
  }

  @Test
  void aPasswordGoesOnlyToItsOwnOrigin() {
    Page echo =
        (exchange, visit) ->
            reply(
                    200,
                    bytes(
                        exchange.getRequestHeaders().get("Authorization")
                            + " "
                            + exchange.getRequestHeaders().get("User-Agent")))
                .serve(exchange, visit);
    site.page("/echo", echo);
    String url = site.url("/to").replace("//", "//u:p%40+@");
    site.page("/to", reply(307, NOTHING, "Location", "echo"));
    assertThat(get(url)).isEqualTo("[Basic dTpwQCs=] [Sorter/1]");
    site.page("/to", reply(307, NOTHING, "Location", other.page("/echo", echo)));
    assertThat(get(url)).isEqualTo("null [Sorter/1]");
  }

  @Test
  void aProxyIsTrustedAndItsTargetsAreJudged() {
    allow = "shop.test";
    environment = Map.of("http_proxy", other.url("").replace("//", "//u:p@"));
    Page guarded =
        (exchange, visit) ->
            ("Basic dTpw".equals(exchange.getRequestHeaders().getFirst("Proxy-Authorization"))
                    ? OK
                    : reply(407, NOTHING, "Proxy-Authenticate", "Basic realm=\"r\""))
                .serve(exchange, visit);
    other.page("/a", guarded);
    other.page("//b", OK);
    assertThat(get("http://shop.test/a")).isEqualTo("ok");
    assertThat(get("http://shop.test//b")).isEqualTo("ok");
    assertThat(get("http://inner.test/a")).startsWith("blocked");
    assertThat(other.requests).allMatch(target -> target.startsWith("http://shop.test"));
  }

  @Test
  void aCertificateMustBeTrustedAndNameTheHost(@TempDir Path work) throws Exception {
    Path keys = work.resolve("keys");
    String options =
        "-genkeypair -keyalg EC -dname CN=shop -ext san=dns:shop.test -storepass secret -keystore "
            + keys;
    String keytool = System.getProperty("java.home") + "/bin/keytool ";
    assertThat(new ProcessBuilder((keytool + options).split(" ", -1)).start().waitFor()).isZero();
    char[] password = "secret".toCharArray();
    SSLContext own =
        SSLContexts.custom()
            .loadKeyMaterial(keys, password, password)
            .loadTrustMaterial(keys, password)
            .build();
    HttpsServer server =
        HttpsServer.create(new InetSocketAddress(InetAddress.getAllByName("127.0.0.1")[0], 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(own));
    try (WebServer secure = new WebServer(server)) {
      String url = secure.page("/a", OK).replace("http://127.0.0.1", "https://%s.test");
      assertThat(get(url.formatted("shop"))).startsWith("certificate");
      tls = own;
      downloader = null;
      assertThat(get(url.formatted("shop"))).isEqualTo("ok");
      assertThat(get(url.formatted("other"))).startsWith("certificate");
    }
  }

  private List<String> all(int count, String url) {
    return IntStream.range(0, count).mapToObj(i -> start(url + "?" + i)).toList().stream()
        .map(CompletableFuture::join)
        .toList();
  }

  private String get(String url) {
    return start(url).join();
  }

  /** Gives the body, or the reason. */
  private CompletableFuture<String> start(String url) {
    if (downloader == null) {
      downloader =
          new Downloader(
              new WebOptions(allow, deadline, retries, 4, 2, 1000, "Sorter/1"),
              new Network(this::resolve, Duration.ZERO, environment, tls));
    }
    StringBuilder text = new StringBuilder();
    Receiver receiver =
        new Receiver() {
          @Override
          public boolean isWanted() {
            return true;
          }

          @Override
          public void receive(InputStream body, long length) throws IOException {
            text.append(new String(body.readAllBytes(), UTF_8));
          }
        };
    return downloader
        .download(url, receiver)
        .handle(
            (done, failure) ->
                failure == null ? text.toString() : FetchFailure.in(failure).getMessage());
  }

  private InetAddress[] resolve(String host) throws UnknownHostException {
    boolean isFirst = !lookUps.contains(host);
    lookUps.add(host);
    if (host.equals("gone.test") || (host.equals("flaky.test") && isFirst)) {
      throw new UnknownHostException(host);
    }
    return InetAddress.getAllByName(host.startsWith("127.") ? host : "127.0.0.1");
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
