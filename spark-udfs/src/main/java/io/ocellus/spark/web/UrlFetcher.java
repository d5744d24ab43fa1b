package io.ocellus.spark.web;

import io.ocellus.graph.BatchFunction;
import io.ocellus.graph.BatchFunction.Answer;
import io.ocellus.image.ImageException;
import io.ocellus.spark.cluster.TaskHeap;
import io.ocellus.spark.files.Scratch;
import io.ocellus.spark.files.WholeFile;
import io.ocellus.spark.settings.Setting;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.spark.util.ThreadUtils;
import org.jspecify.annotations.Nullable;

/**
 * The worker of {@code img_fetch}. Replies wait on a local disk, so downloads can run thousands of
 * rows ahead of a slow one, with none of them on the heap.
 */
public final class UrlFetcher implements BatchFunction.Worker {
  private static final int MOST_AHEAD = 8192;

  /** While so much waits on the disk, no more is asked for. */
  private static final long MOST_WAITING_BYTES = 1 << 30;

  /** Of the downloads that have not ended. Most may be waiting for their hosts. */
  private static final int OPEN_PER_CONNECTION = 4;

  private static final int BUFFER_BYTES = 16 << 10;

  /** Deleting a file that has reached the disk waits for the disk. */
  private static final ExecutorService DELETER =
      ThreadUtils.newDaemonFixedThreadPool(1, "ocellus-delete");

  private final WebOptions options;
  private final Downloader downloader;
  private final AtomicInteger waiting = new AtomicInteger();
  private final AtomicLong waitingBytes = new AtomicLong();
  private @Nullable Scratch scratch;
  private long files;
  private volatile boolean isClosed;

  public UrlFetcher(WebOptions options) {
    this.options = options;
    this.downloader = Downloader.of(options);
  }

  @Override
  public int width() {
    return waitingBytes.get() > MOST_WAITING_BYTES
        ? 1
        : (int)
            Math.min(
                MOST_AHEAD, waiting.get() + (long) OPEN_PER_CONNECTION * options.connections());
  }

  @Override
  public CompletableFuture<Answer> ask(Object value) {
    String url = value.toString();
    Body body = new Body(nextFile());
    return downloader
        .download(url, body)
        .whenComplete((received, failure) -> count(body, 1))
        .<Answer>thenApply(received -> body::take)
        .exceptionallyCompose(
            cause -> {
              FetchFailure failure = FetchFailure.in(cause);
              return failure == null
                  ? CompletableFuture.failedFuture(cause)
                  : CompletableFuture.completedFuture(() -> body.drop(url, failure));
            });
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    try {
      IOUtils.close(scratch);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void count(Body ended, int sign) {
    waiting.addAndGet(sign);
    waitingBytes.addAndGet(sign * ended.bytes);
  }

  private Path nextFile() {
    if (scratch == null) {
      scratch = Uncheck.get(Scratch::make);
    }
    return scratch.path(String.valueOf(files++));
  }

  /** No file appears once the folder is being deleted. */
  private synchronized OutputStream create(Path file) {
    if (isClosed) {
      throw new CancellationException();
    }
    return Uncheck.get(() -> Files.newOutputStream(file));
  }

  private final class Body implements Receiver {
    private final Path file;
    private long bytes;

    Body(Path file) {
      this.file = file;
    }

    @Override
    public boolean isWanted() {
      return !isClosed;
    }

    @Override
    public void receive(InputStream body, long length) throws IOException {
      requireFits(length);
      bytes = 0;
      byte[] buffer = new byte[BUFFER_BYTES];
      try (OutputStream out = create(file)) {
        for (int count = body.read(buffer); count >= 0 && isWanted(); count = body.read(buffer)) {
          bytes += count;
          requireFits(bytes);
          Uncheck.accept(out::write, buffer, 0, count);
        }
      }
    }

    private void requireFits(long length) throws FetchFailure {
      if (length > options.maxBytes()) {
        throw FetchFailure.lasting(
            "too large",
            "it has more than the %d bytes of %s"
                .formatted(options.maxBytes(), Setting.HTTP_MAX_BYTES.key()));
      }
    }

    Object take() {
      count(this, -1);
      TaskHeap.awaitRoomForFile(WholeFile.heldBytes(bytes));
      try (InputStream in = Files.newInputStream(file)) {
        return WholeFile.readAny(in, bytes);
      } catch (ImageException e) {
        return new ImageException("too large: " + e.getMessage());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } finally {
        delete();
      }
    }

    /** What it misses goes with the folder. */
    private void delete() {
      DELETER.execute(() -> FileUtils.deleteQuietly(file.toFile()));
    }

    ImageException drop(String url, FetchFailure failure) {
      count(this, -1);
      delete();
      return new ImageException(
          "%s, for '%s'".formatted(failure.getMessage(), Link.withoutCredentials(url)));
    }
  }
}
