package io.ocellus.runtime;

import static io.ocellus.runtime.OpenClException.created;

import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import org.jocl.CL;
import org.jocl.cl_context;
import org.jocl.cl_context_properties;
import org.jocl.cl_device_id;

/**
 * The one OpenCL context of a device in this JVM, with its programs, lanes and memory pools. It is
 * made on first use and lives as long as the JVM, since making it takes about a second.
 */
public final class Context {
  /** The most memory, in bytes, that each pool may hold. */
  public record Budgets(long deviceBytes, long pinnedBytes) {}

  private static final Map<Device, Context> SHARED = new ConcurrentHashMap<>();
  private static final AtomicInteger CREATED = new AtomicInteger();

  private final Device device;
  private final cl_context handle;
  private final Queue ownQueue;
  private final Programs programs;
  private final GroupSizes groupSizes;
  private final Deque<Lane> idleLanes = new ConcurrentLinkedDeque<>();
  private final AtomicInteger leasedLanes = new AtomicInteger();
  private final Pool<DeviceBuffer> deviceMemory;
  private final Pool<PinnedBuffer> pinnedMemory;

  private Context(Device device, Budgets budgets) {
    this.device = device;
    cl_context_properties properties = new cl_context_properties();
    properties.addProperty(CL.CL_CONTEXT_PLATFORM, device.platform());
    cl_device_id[] ids = {device.id()};
    this.handle =
        created(
            "clCreateContext", code -> CL.clCreateContext(properties, 1, ids, null, null, code));
    CREATED.incrementAndGet();
    DiskCache disk = DiskCache.ofUser();
    // PoCL has a cache of its own, and compiles everything a second time to give a binary.
    this.programs = new Programs(this, device.type() == Device.Type.CPU ? null : disk);
    this.groupSizes = new GroupSizes(device, disk);

    long largest = Math.min(device.largestBufferBytes(), Integer.MAX_VALUE);
    long deviceBudget = Math.min(budgets.deviceBytes(), device.memoryBytes() / 2);
    this.ownQueue = new Queue(this, 0);
    this.deviceMemory = new Pool<>(deviceBudget, largest, this::allocate);
    this.pinnedMemory =
        new Pool<>(
            budgets.pinnedBytes(), largest, bytes -> new PinnedBuffer(this, ownQueue, bytes));
  }

  /** The device's context. The budgets of the call that makes it hold for its life. */
  public static Context of(Device device, Budgets budgets) {
    return SHARED.computeIfAbsent(device, key -> new Context(key, budgets));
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

  /** A buffer outside the pools, which the caller closes. */
  public DeviceBuffer allocate(long bytes) {
    return new DeviceBuffer(this, CL.CL_MEM_READ_WRITE, bytes);
  }

  /** A queue whose events can be timed, which the caller closes. */
  public Queue profilingQueue() {
    return new Queue(this, CL.CL_QUEUE_PROFILING_ENABLE);
  }

  /** A lane for one task; closing it hands it back. */
  public Lane leaseLane() {
    Lane idle = idleLanes.pollFirst();
    Lane lane = idle == null ? new Lane(this) : idle;
    leasedLanes.incrementAndGet();
    return lane;
  }

  public int leasedLanes() {
    return leasedLanes.get();
  }

  /** How often each program was built from source. */
  public Map<ProgramSource, Integer> buildCounts() {
    return programs.buildCounts();
  }

  /**
   * All lanes of a CPU share one queue. A kernel fills its cores anyway, and PoCL 3 aborts the
   * process when two launches of one kernel overlap.
   */
  Queue laneQueue() {
    return device.type() == Device.Type.CPU ? ownQueue : new Queue(this, 0);
  }

  void giveBack(Lane lane) {
    leasedLanes.decrementAndGet();
    idleLanes.addFirst(lane);
  }

  Programs programs() {
    return programs;
  }

  cl_context handle() {
    return handle;
  }
}
