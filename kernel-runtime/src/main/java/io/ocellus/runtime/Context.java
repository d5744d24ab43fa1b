package io.ocellus.runtime;

import static io.ocellus.runtime.OpenClException.created;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jocl.CL;
import org.jocl.cl_context;
import org.jocl.cl_context_properties;
import org.jocl.cl_device_id;

/**
 * The one OpenCL context of a device in this JVM, with its programs, lanes and memory pools. It is
 * made on first use and kept until a fault retires it, since making it takes about a second.
 */
public final class Context {
  /** The most memory, in bytes, that each pool may hold. */
  public record Budgets(long deviceBytes, long pinnedBytes) {}

  private static final Map<Device, Context> SHARED = new ConcurrentHashMap<>();
  private static final Set<Context> OPEN = ConcurrentHashMap.newKeySet();
  private static final AtomicInteger CREATED = new AtomicInteger();

  private final Device device;
  private final cl_context handle;
  private final Queue ownQueue;
  private final Programs programs;
  private final GroupSizes groupSizes;
  private final Budgets budgets;
  private final int largestGroup;
  private final List<Queue> queues = new ArrayList<>();
  private final Deque<Lane> idleLanes = new ArrayDeque<>();
  private final Pool<DeviceBuffer> deviceMemory;
  private final Pool<PinnedBuffer> pinnedMemory;
  private int leasedLanes;
  private volatile boolean isRetired;

  private Context(Device device, Budgets budgets) {
    this.device = device;
    this.budgets = budgets;
    this.largestGroup = (int) Long.highestOneBit(Math.min(device.largestGroup(), 1 << 30));
    Faults.at(Faults.Call.CONTEXT);
    cl_context_properties properties = new cl_context_properties();
    properties.addProperty(CL.CL_CONTEXT_PLATFORM, device.platform());
    cl_device_id[] ids = {device.id()};
    this.handle =
        created(
            Handle.CONTEXT,
            "clCreateContext",
            code -> SignalHandlers.keptAcross(() -> create(properties, ids, code)));
    try {
      this.ownQueue = newQueue();
    } catch (OpenClException e) {
      release(handle);
      throw e;
    }
    CREATED.incrementAndGet();
    DiskCache disk = DiskCache.ofUser();
    // PoCL has a cache of its own, and compiles everything a second time to give a binary.
    this.programs = new Programs(this, device.type() == Device.Type.CPU ? null : disk);
    this.groupSizes = new GroupSizes(device, disk);

    long largest = Math.min(device.largestBufferBytes(), Integer.MAX_VALUE);
    long deviceBudget = Math.min(budgets.deviceBytes(), device.memoryBytes());
    this.deviceMemory = new Pool<>(deviceBudget, largest, this::allocate);
    this.pinnedMemory =
        new Pool<>(
            budgets.pinnedBytes(), largest, bytes -> new PinnedBuffer(this, ownQueue, bytes));
    OPEN.add(this);
  }

  /** The device's context. The budgets of the call that makes it hold for its life. */
  public static Context of(Device device, Budgets budgets) {
    return SHARED.computeIfAbsent(device, key -> new Context(key, budgets));
  }

  /** Those in use, and retired ones whose lanes are not all back. */
  public static List<Context> open() {
    return List.copyOf(OPEN);
  }

  /** How many contexts this JVM has made. */
  public static int createdCount() {
    return CREATED.get();
  }

  public Device device() {
    return device;
  }

  public Pool<DeviceBuffer> deviceMemory() {
    return deviceMemory;
  }

  public Pool<PinnedBuffer> pinnedMemory() {
    return pinnedMemory;
  }

  public GroupSizes groupSizes() {
    return groupSizes;
  }

  /** The most items in a work-group, as a power of two. Many GPUs take only 256. */
  public int largestGroup() {
    return largestGroup;
  }

  /** A buffer outside the pools, which the caller closes. */
  public DeviceBuffer allocate(long bytes) {
    return new DeviceBuffer(this, CL.CL_MEM_READ_WRITE, bytes);
  }

  /** Likewise, of memory on this card that another process has exported. */
  public DeviceBuffer share(Descriptor exported, long bytes) {
    return new DeviceBuffer(this, exported, bytes);
  }

  /** A lane for one task, of a new context if this one is retired. Closing it hands it back. */
  public Lane leaseLane() {
    synchronized (this) {
      if (!isRetired) {
        Lane lane =
            idleLanes.isEmpty()
                ? new Lane(this, List.of(laneQueue(), laneQueue()))
                : idleLanes.removeFirst();
        leasedLanes++;
        return lane;
      }
    }
    return of(device, budgets).leaseLane();
  }

  public synchronized int leasedLanes() {
    return leasedLanes;
  }

  public void freeIdleMemory() {
    deviceMemory.freeIdle();
    pinnedMemory.freeIdle();
  }

  /** Makes way for a new context. This one is released when its last lane comes back. */
  public synchronized void retire() {
    if (!isRetired) {
      isRetired = true;
      SHARED.remove(device, this);
      deviceMemory.retire();
      pinnedMemory.retire();
      releaseIfUnused();
    }
  }

  public boolean isRetired() {
    return isRetired;
  }

  /** How often each program was built from source. */
  public Map<ProgramSource, Integer> buildCounts() {
    return programs.buildCounts();
  }

  /**
   * All lanes of a CPU share one queue. A kernel fills its cores anyway, and PoCL 3 aborts the
   * process when two launches of one kernel overlap.
   */
  private Queue laneQueue() {
    Faults.at(Faults.Call.QUEUE);
    return device.type() == Device.Type.CPU ? ownQueue : newQueue();
  }

  private Queue newQueue() {
    Queue queue = new Queue(this);
    queues.add(queue);
    return queue;
  }

  synchronized void giveBack(Lane lane) {
    leasedLanes--;
    idleLanes.addFirst(lane);
    releaseIfUnused();
  }

  private void releaseIfUnused() {
    if (isRetired && leasedLanes == 0) {
      idleLanes.forEach(Lane::releaseKernels);
      programs.release();
      queues.forEach(Queue::close);
      release(handle);
      OPEN.remove(this);
    }
  }

  /** JOCL keeps all contexts in one native map, which it changes here with no lock of its own. */
  private static synchronized cl_context create(
      cl_context_properties properties, cl_device_id[] ids, int[] code) {
    return CL.clCreateContext(properties, 1, ids, null, null, code);
  }

  /** Likewise. */
  private static synchronized void release(cl_context context) {
    Handle.CONTEXT.released(CL.clReleaseContext(context));
  }

  Programs programs() {
    return programs;
  }

  cl_context handle() {
    return handle;
  }
}
