package io.ocellus.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ocellus.image.Heap;
import io.ocellus.runtime.Device;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * A model's Python process, and the messages on its standard input and output. Each is a length and
 * its bytes, and a reply starts with its kind. {@code ocellus_serve.py} is the other end.
 */
final class ModelProcess {
  /** Called on the thread that reads the process. */
  interface Listener {
    /** Of the next rows of the oldest batch. */
    void results(ByteBuffer bytes, int rows);

    /** What has happened, as words that can follow the model's name. */
    void ended(String how);
  }

  private static final List<String> MODULES =
      List.of("ocellus_memory", "ocellus_batch", "ocellus_serve");

  /** The sources come through the pipe, so that no file is left behind. */
  private static final String START =
      """
      import sys, types
      take = lambda: sys.stdin.buffer.read(int.from_bytes(sys.stdin.buffer.read(4), "big"))
      while name := take().decode():
          sys.modules[name] = module = types.ModuleType(name)
          exec(compile(take(), name + ".py", "exec"), vars(module))
      sys.modules["ocellus_serve"].main(module.load)
      """;

  /** Whatever starts Python may print before this. */
  private static final byte[] GREETING = "\0ocellus model\n".getBytes(UTF_8);

  private final Model model;
  private final Listener listener;
  private final CompletableFuture<Process> started = new CompletableFuture<>();
  private final BlockingQueue<Optional<String>> replies = new LinkedBlockingQueue<>();

  ModelProcess(Model model, Listener listener) {
    this.model = model;
    this.listener = listener;
  }

  /** Returns once the model is loaded. This and {@link #ask} throw if the process has ended. */
  void start(@Nullable Device card) throws IOException, InterruptedException {
    // Linux kills the process when the thread that started it ends, so that is the one that reads.
    Thread reader = new Thread(() -> run(card), "ocellus-model-reader");
    reader.setDaemon(true);
    reader.start();
    Map<String, String> modules = new LinkedHashMap<>();
    MODULES.forEach(name -> modules.put(name, Model.source(Model.class, name)));
    modules.putAll(model.modules());
    for (Map.Entry<String, String> module : modules.entrySet()) {
      tell(module.getKey());
      tell(module.getValue());
    }
    tell("");
    List<byte[]> messages = model.messages();
    tell(String.valueOf(messages.size()));
    for (byte[] message : messages) {
      send(message);
    }
    reply();
  }

  void tell(String command) throws IOException {
    send(command.getBytes(UTF_8));
  }

  String ask(String command) throws IOException, InterruptedException {
    tell(command);
    return reply();
  }

  /** With all that it has started. */
  @SuppressWarnings("FutureReturnValueIgnored") // One that never started needs no end.
  void kill() {
    replies.add(Optional.empty());
    started.thenAccept(
        process -> {
          List<ProcessHandle> below = process.descendants().toList();
          process.toHandle().destroyForcibly();
          below.forEach(ProcessHandle::destroyForcibly);
        });
  }

  private String reply() throws IOException, InterruptedException {
    return replies.take().orElseThrow(EOFException::new);
  }

  private void send(byte[] message) throws IOException {
    OutputStream pipe = started.join().getOutputStream();
    pipe.write(ByteBuffer.allocate(Integer.BYTES).putInt(message.length).array());
    pipe.write(message);
    pipe.flush();
  }

  private void run(@Nullable Device card) {
    try {
      ProcessBuilder python = model.python(card).redirectError(ProcessBuilder.Redirect.INHERIT);
      python.command().addAll(List.of("-c", START, "ocellus-model"));
      python.environment().putIfAbsent("ORT_DISABLE_TELEMETRY", "1");
      Cards.showOnly(card, python.environment());
      Process process = python.start();
      started.complete(process);
      try (DataInputStream pipe = new DataInputStream(process.getInputStream())) {
        listener.ended(read(pipe));
      } catch (EOFException e) {
        listener.ended(exit(process.waitFor()));
      }
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      listener.ended(
          e instanceof OutOfMemoryError
              ? "gave results that the heap has no room for; lower batch_size, or " + Heap.ADVICE
              : "could not be run: " + e);
      started.completeExceptionally(e);
    }
  }

  /** Until the model fails. */
  private String read(DataInputStream pipe) throws IOException {
    for (int matched = 0; matched < GREETING.length; ) {
      matched = pipe.readByte() == GREETING[matched] ? matched + 1 : 0;
    }
    while (true) {
      byte[] message = new byte[pipe.readInt()];
      pipe.readFully(message);
      ByteBuffer body = ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN);
      switch (body.get()) {
        case 'R' -> listener.results(body, body.getInt());
        case 'A' -> replies.add(Optional.of(UTF_8.decode(body).toString()));
        default -> {
          return UTF_8.decode(body).toString();
        }
      }
    }
  }

  private static String exit(int code) {
    return code == 128 + 9
        ? "lost its process, which was killed. If memory ran out, raise spark.executor.memoryOverhead or lower batch_size"
        : "lost its process, which ended with the code %d. The executor's standard error may say why"
            .formatted(code);
  }
}
