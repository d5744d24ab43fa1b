package io.ocellus.model;

import io.ocellus.graph.BatchFunction;
import io.ocellus.graph.Loan;
import io.ocellus.runtime.Context;
import io.ocellus.runtime.Device;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One model's process, and the thread that copies batches to it. Any failure ends both. */
final class ModelServer implements ModelProcess.Listener {
  /** After a broken pipe, the thread that reads the process has this long to say why. */
  private static final long MILLIS_TO_EXPLAIN = 2000;

  final Model model;
  final Backlog backlog;

  private final @Nullable Device card;
  private final ModelProcess process;
  private final CountDownLatch end = new CountDownLatch(1);
  private final long start = System.nanoTime();
  private volatile boolean isLoaded;
  private @Nullable Ring ring;
  private int slot;

  private ModelServer(Model model, @Nullable Device card) {
    this.model = model;
    this.card = card;
    this.backlog =
        new Backlog(model.terms().batchSize(), card != null && card.type() == Device.Type.GPU);
    this.process = new ModelProcess(model, this);
  }

  /** Returns at once. */
  static ModelServer start(Model model, @Nullable Device card) {
    ModelServer server = new ModelServer(model, card);
    Thread courier = new Thread(server::serve, "ocellus-model-courier");
    courier.setDaemon(true);
    courier.start();
    return server;
  }

  @Override
  public void results(ByteBuffer bytes, int rows) {
    backlog.answer(model.results(bytes, rows), 1 + bytes.limit() / rows);
  }

  @Override
  public void ended(String how) {
    backlog.fail(new ModelException(model.terms().name(), how));
    process.kill();
    end.countDown();
  }

  void endIfHung() {
    Duration timeout = model.terms().timeout();
    Duration silence = isLoaded ? backlog.silence() : Duration.ofNanos(System.nanoTime() - start);
    if (silence.compareTo(timeout) > 0) {
      ended(
          "took more than %d s %s, so its process was ended. If it is only slow, raise spark.ocellus.model.timeout"
              .formatted(timeout.toSeconds(), isLoaded ? "for a batch" : "to load"));
    }
  }

  private void serve() {
    try {
      process.start(card);
      isLoaded = true;
      for (List<Request> batch = backlog.next(); !batch.isEmpty(); batch = backlog.next()) {
        deliver(batch);
      }
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      awaitExplanation();
      ended("could not be given its batches: " + e);
    } finally {
      closeRing();
    }
  }

  private void deliver(List<Request> batch) throws IOException, InterruptedException {
    Request.Form form = batch.get(0).form();
    List<Loan> tensors = batch.stream().map(Request::loan).toList();
    Ring filled;
    try {
      filled = fill(form, tensors);
    } finally {
      tensors.forEach(Loan::close);
    }
    if (filled == null) {
      backlog.withdrawNewest();
      batch.forEach(request -> request.give(BatchFunction.LOST, 0));
      return;
    }
    String sides = form.dimensions().stream().map(side -> " " + side).collect(Collectors.joining());
    process.tell(
        "run " + filled.offset(slot) + " " + form.precision().word() + " " + batch.size() + sides);
    slot = (slot + 1) % Ring.SLOTS;
  }

  /** Null if the device has lost the tensors. */
  private @Nullable Ring fill(Request.Form form, List<Loan> tensors)
      throws IOException, InterruptedException {
    Context source = null;
    for (Loan tensor : tensors) {
      if (tensor instanceof Loan.OnDevice held) {
        source = held.buffer().context();
        if (source.isRetired()) {
          return null;
        }
      }
    }
    long bytes = (long) backlog.rows(form) * form.bytes();
    if (ring == null || ring.slotBytes() < bytes || !ring.serves(source)) {
      backlog.awaitEarlier();
      long before = ring == null ? 0 : ring.slotBytes();
      closeRing();
      // It grows in steps, since each tensor may be a little larger than the last.
      long slotBytes = before < bytes ? Math.max(bytes, before + before / 4) : before;
      ring = Ring.of(process, slotBytes, source, model.terms().zeroCopy());
    }
    return ring.fill(slot, tensors, form.bytes()) ? ring : null;
  }

  private void closeRing() {
    if (ring != null) {
      ring.close();
      ring = null;
    }
  }

  private void awaitExplanation() {
    try {
      end.await(MILLIS_TO_EXPLAIN, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
