package io.ocellus.spark.web;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;

/** Takes a URL through robots.txt, its redirects and its retries. No thread waits for a pause. */
final class Downloader {
  private static final int MOST_REDIRECTS = 10;
  private static final long FIRST_PAUSE_MILLIS = 1000;
  private static final int MOST_DOUBLINGS = 5;

  /** The body of an error or a redirect is read up to here, which saves its connection. */
  private static final int SHORT_BODY = 8 << 10;

  private static final Map<WebOptions, Downloader> SHARED = new ConcurrentHashMap<>();

  /** One try, whose requests share the deadline. Waiting for a turn does not count. */
  private final class Try {
    final Receiver receiver;
    final long ticket;
    long nanosLeft = options.deadline().toNanos();
    int redirects;

    Try(Receiver receiver, long ticket) {
      this.receiver = receiver;
      this.ticket = ticket;
    }

    boolean isForRobots() {
      return receiver instanceof RobotsFile;
    }
  }

  private final WebOptions options;
  private final List<String> robotNames;
  private final Http http;
  private final HostQueues queues;
  private final Recent<RobotsFile> robots = new Recent<>(Duration.ofHours(1), RobotsFile::bytes);
  private final AtomicLong tickets = new AtomicLong();

  Downloader(WebOptions options, Network network) {
    this.options = options;
    this.robotNames = options.robotNames();
    this.http = new Http(options, network);
    this.queues = new HostQueues(options.connections(), options.perHost());
  }

  /** All the tasks of an executor share its limits and what it has learnt. */
  static Downloader of(WebOptions options) {
    return SHARED.computeIfAbsent(options, given -> new Downloader(given, Network.system()));
  }

  /** If the URL is at fault, it fails with a {@link FetchFailure}. */
  CompletableFuture<Receiver> download(String url, Receiver receiver) {
    try {
      return withRetries(Link.of(url), receiver, tickets.incrementAndGet(), 0);
    } catch (FetchFailure e) {
      return failedFuture(e);
    }
  }

  private CompletableFuture<Receiver> withRetries(
      Link link, Receiver receiver, long ticket, int retries) {
    return follow(link, new Try(receiver, ticket))
        .exceptionallyCompose(
            cause -> {
              FetchFailure failure = FetchFailure.in(cause);
              Duration asked = failure == null ? null : failure.pause();
              if (asked == null || retries >= options.retries()) {
                return failedFuture(cause);
              }
              // At random, so that those who failed together do not come back together.
              long usual = FIRST_PAUSE_MILLIS << Math.min(retries, MOST_DOUBLINGS);
              long millis =
                  asked.toMillis() > 0
                      ? asked.toMillis()
                      : ThreadLocalRandom.current().nextLong(usual / 4, usual * 3 / 4);
              return new CompletableFuture<Link>()
                  .completeOnTimeout(link, millis, TimeUnit.MILLISECONDS)
                  .thenCompose(again -> withRetries(again, receiver, ticket, retries + 1));
            });
  }

  private CompletableFuture<Receiver> follow(Link link, Try attempt) {
    return (attempt.isForRobots() ? completedFuture(link) : ifAllowed(link, attempt.ticket))
        .thenCompose(
            allowed -> queues.submit(link.host(), attempt.ticket, () -> request(link, attempt)))
        .thenCompose(
            next ->
                next.isEmpty() ? completedFuture(attempt.receiver) : follow(next.get(), attempt));
  }

  private CompletableFuture<Link> ifAllowed(Link link, long ticket) {
    return robots
        .get(link.origin().toURI(), () -> robotsFile(link.robots(), ticket))
        .thenCompose(
            rules ->
                rules.allows(link)
                    ? completedFuture(link)
                    : failedFuture(FetchFailure.lasting("opted out", "robots.txt forbids it")));
  }

  /** As RFC 9309 says, a site that has none allows all, and one that cannot tell allows nothing. */
  private CompletableFuture<RobotsFile> robotsFile(Link link, long ticket) {
    RobotsFile file = new RobotsFile(link, robotNames);
    return withRetries(link, file, ticket, 0)
        .thenApply(received -> file)
        .exceptionallyCompose(
            cause -> {
              FetchFailure failure = FetchFailure.in(cause);
              if (failure == null) {
                return failedFuture(cause);
              }
              return failure.word().equals("redirect")
                  ? completedFuture(file)
                  : failedFuture(
                      FetchFailure.lasting(
                          failure.word(), failure.detail() + " (asking for robots.txt)"));
            });
  }

  /** Gives where a redirect leads. */
  private Optional<Link> request(Link link, Try attempt) throws FetchFailure {
    if (!attempt.receiver.isWanted()) {
      throw new CancellationException();
    }
    long start = System.nanoTime();
    String location = http.get(link, attempt.nanosLeft, reply -> read(reply, attempt)).orElse(null);
    attempt.nanosLeft -= System.nanoTime() - start;
    if (location != null && ++attempt.redirects > MOST_REDIRECTS) {
      throw FetchFailure.lasting("redirect", "there are more than %d".formatted(MOST_REDIRECTS));
    }
    return location == null ? Optional.empty() : Optional.of(link.follow(location));
  }

  private Optional<String> read(ClassicHttpResponse reply, Try attempt) throws IOException {
    HttpEntity body = reply.getEntity();
    boolean hasFile = Replies.hasFile(reply);
    if (!hasFile
        && body != null
        && body.getContentLength() >= 0
        && body.getContentLength() < SHORT_BODY) {
      body.getContent().readAllBytes();
    }
    if (!hasFile) {
      return attempt.isForRobots() && Replies.isAbsent(reply)
          ? Optional.empty()
          : Optional.of(Replies.redirect(reply));
    }
    if (!attempt.isForRobots()) {
      Replies.requireNoOptOut(reply, robotNames);
    }
    attempt.receiver.receive(body.getContent(), body.getContentLength());
    return Optional.empty();
  }
}
