package io.ocellus.model;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import com.sun.jna.Memory;
import io.ocellus.graph.Loan;
import io.ocellus.runtime.Context;
import io.ocellus.runtime.Descriptor;
import io.ocellus.runtime.DeviceBuffer;
import io.ocellus.runtime.Event;
import io.ocellus.runtime.Lane;
import io.ocellus.runtime.OpenClException;
import io.ocellus.runtime.Queue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The slots that batches are copied to, in the model's memory on the card or on the host. One
 * thread uses it.
 */
final class Ring implements AutoCloseable {
  /** One is being read, one is ready, and one is being filled. */
  static final int SLOTS = 3;

  private static final System.Logger LOG = System.getLogger(Ring.class.getName());

  /** CUDA exports multiples of this. */
  private static final int GRAIN = 2 << 20;

  private final long slotBytes;
  private final @Nullable Context context;
  private final @Nullable DeviceBuffer onCard;
  private final Descriptor.@Nullable Mapping onHost;

  private Ring(
      long slotBytes,
      @Nullable Context context,
      @Nullable DeviceBuffer onCard,
      Descriptor.@Nullable Mapping onHost) {
    this.slotBytes = slotBytes;
    this.context = context;
    this.onCard = onCard;
    this.onHost = onHost;
  }

  /**
   * Has the process replace its ring.
   *
   * @param context that the tensors come from, if any does
   */
  static Ring of(ModelProcess process, long batchBytes, @Nullable Context context, boolean zeroCopy)
      throws IOException, InterruptedException {
    long slotBytes = (batchBytes + GRAIN - 1) / GRAIN * GRAIN;
    long bytes = SLOTS * slotBytes;
    boolean isNvidias = context != null && context.device().isNvidias();
    if (context != null && isNvidias && zeroCopy && context.device().importsMemory()) {
      DeviceBuffer onCard = shareCard(process, context, bytes);
      if (onCard != null) {
        return new Ring(slotBytes, context, onCard, null);
      }
      LOG.log(
          System.Logger.Level.WARNING,
          "Ocellus cannot share the card's memory with a model, so tensors go through the host");
    }
    try (Descriptor memory =
        Descriptor.receive(process.ask((isNvidias ? "pinned " : "host ") + bytes))) {
      return new Ring(slotBytes, context, null, memory.map(bytes));
    }
  }

  long slotBytes() {
    return slotBytes;
  }

  /** Whether it takes tensors from this context, or with null from the heap. */
  boolean serves(@Nullable Context source) {
    return source == null
        ? onCard == null || !onCard.context().isRetired()
        : source.equals(context);
  }

  long offset(int slot) {
    return slot * slotBytes;
  }

  /** Puts tensors of one size end to end. Says no if the device has failed. */
  boolean fill(int slot, List<Loan> tensors, int bytes) {
    if (onHost != null && tensors.stream().allMatch(Loan.OnHost.class::isInstance)) {
      copy(null, offset(slot), tensors, bytes);
      return true;
    }
    return onQueue(requireNonNull(context), queue -> copy(queue, offset(slot), tensors, bytes));
  }

  @Override
  public void close() {
    if (onCard != null) {
      onCard.close();
    }
    if (onHost != null) {
      onHost.close();
    }
  }

  private void copy(@Nullable Queue queue, long start, List<Loan> tensors, int bytes) {
    List<Event> events = new ArrayList<>();
    try {
      for (int first = 0, count; first < tensors.size(); first += count) {
        long to = start + (long) first * bytes;
        count = neighbours(tensors, first, bytes);
        if (tensors.get(first) instanceof Loan.OnDevice from) {
          events.add(
              onCard != null
                  ? requireNonNull(queue)
                      .copy(from.buffer(), from.offset(), onCard, to, (long) count * bytes)
                  : requireNonNull(queue)
                      .download(
                          from.buffer(),
                          from.offset(),
                          requireNonNull(onHost).slice(to, count * bytes)));
        } else if (tensors.get(first) instanceof Loan.OnHost from) {
          put(queue, from.bytes(), to);
        }
      }
      events.forEach(Event::await);
    } catch (OpenClException e) {
      // Those under way still use the memory at both ends.
      events.forEach(Event::outlast);
      throw e;
    } finally {
      events.forEach(Event::close);
    }
  }

  private void put(@Nullable Queue queue, byte[] tensor, long to) {
    if (onHost != null) {
      onHost.slice(to, tensor.length).put(tensor);
    } else {
      upload(requireNonNull(queue), tensor, requireNonNull(onCard), to);
    }
  }

  /** How many lie end to end in one arena already, so that one copy moves them. */
  private static int neighbours(List<Loan> tensors, int first, int bytes) {
    int count = 1;
    while (first + count < tensors.size()
        && tensors.get(first) instanceof Loan.OnDevice start
        && tensors.get(first + count) instanceof Loan.OnDevice next
        && next.buffer().equals(start.buffer())
        && next.offset() == start.offset() + (long) count * bytes) {
      count++;
    }
    return count;
  }

  /**
   * NVIDIA documents this only for Vulkan's memory, so the process must read back what is written.
   */
  private static @Nullable DeviceBuffer shareCard(ModelProcess process, Context context, long bytes)
      throws IOException, InterruptedException {
    String socket = process.ask("card " + bytes);
    if (socket.isEmpty()) {
      return null;
    }
    DeviceBuffer shared;
    try (Descriptor memory = Descriptor.receive(socket)) {
      shared = context.share(memory, bytes);
    } catch (OpenClException e) {
      return null;
    }
    boolean works = false;
    try {
      String word = UUID.randomUUID().toString();
      long end = bytes - word.length();
      works =
          onQueue(context, queue -> upload(queue, word.getBytes(US_ASCII), shared, end))
              && process.ask("read %d %d".formatted(end, word.length())).equals(word);
      return works ? shared : null;
    } finally {
      if (!works) {
        shared.close();
      }
    }
  }

  private static void upload(Queue queue, byte[] bytes, DeviceBuffer to, long offset) {
    try (Memory direct = new Memory(bytes.length);
        Event event =
            queue.upload(direct.getByteBuffer(0, bytes.length).put(0, bytes), to, offset)) {
      try {
        event.await();
      } finally {
        event.outlast();
      }
    }
  }

  /** Says no if the context is retired, as it is after a failure. */
  private static boolean onQueue(Context context, Consumer<Queue> work) {
    try (Lane lane = context.leaseLane()) {
      if (lane.context().equals(context)) {
        work.accept(lane.nextQueue());
        return true;
      }
    } catch (OpenClException e) {
      context.retire();
    }
    return false;
  }
}
