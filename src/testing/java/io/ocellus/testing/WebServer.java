package io.ocellus.testing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A site on a loopback address. A path that has no page is not found. */
public final class WebServer implements AutoCloseable {
  /** Answers a request, given how often its path has been asked for, this time included. */
  public interface Page {
    void serve(HttpExchange exchange, int visit) throws IOException, InterruptedException;
  }

  /** The targets of all requests, as they were sent. */
  public final List<String> requests = new CopyOnWriteArrayList<>();

  private final Map<String, Page> pages = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  public WebServer(String address) {
    this(plain(address));
  }

  public WebServer(HttpServer server) {
    this.server = server;
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  /** The headers are names and values in turn. */
  public static Page reply(int status, byte[] body, String... headers) {
    return (exchange, visit) -> {
      for (int i = 0; i < headers.length; i += 2) {
        exchange.getResponseHeaders().add(headers[i], headers[i + 1]);
      }
      exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    };
  }

  /** Serves this path with any query, and gives its URL. */
  public String page(String path, Page page) {
    pages.put(path, page);
    return url(path);
  }

  public String url(String path) {
    return "http://" + server.getAddress().getHostString() + ":" + port() + path;
  }

  public int port() {
    return server.getAddress().getPort();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    String target = exchange.getRequestURI().toString();
    requests.add(target);
    try (exchange) {
      pages
          .getOrDefault(exchange.getRequestURI().getPath(), reply(404, new byte[0]))
          .serve(exchange, Collections.frequency(requests, target));
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private static HttpServer plain(String address) {
    try {
      return HttpServer.create(new InetSocketAddress(address, 0), 256);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
