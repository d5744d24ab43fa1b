package io.ocellus.benchmarks;

import io.ocellus.codec.DecodeMode;
import io.ocellus.engine.Engine;
import io.ocellus.graph.Graph;
import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.ops.canny.Canny;
import io.ocellus.ops.encode.EncodeJpeg;
import io.ocellus.ops.encode.EncodePng;
import io.ocellus.ops.encode.EncodeTiff;
import io.ocellus.ops.encode.ToTensor;
import io.ocellus.ops.stats.Preview;
import io.ocellus.value.Precision;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Times the host's stages on one thread, by the best pass over the photos. */
record HostBench(Photos photos, PrintWriter out) {
  private static final long NANOS_PER_STAGE = 1_500_000_000;

  void run() {
    List<Image> gray = photos.gray();
    time("decode to gray", photos.files(), running(Workloads.decode(DecodeMode.GRAY)));
    time("Canny", gray, running(Workloads.cannyToBits()));
    time("pyrDown", gray, running(Workloads.pyrDown()));
    time(
        "img_to_tensor of gray",
        gray,
        new ToTensor(List.of(0.5), List.of(0.25), true, true, Precision.F32)::read);
    time("img_preview of gray", gray, new Preview(160)::read);
    time("gray to jpeg", gray, new EncodeJpeg(95)::read);
    time("gray to tiff", gray, new EncodeTiff()::read);
    List<Image> masks = gray.stream().map(HostBench::edges).toList();
    for (EncodePng format : EncodePng.values()) {
      long bytes = masks.stream().mapToLong(mask -> format.read(mask).length).sum();
      time(
          "edges to %s (%d kB)"
              .formatted(format == EncodePng.ONE_BIT ? "png1" : "png", bytes / 1000),
          masks,
          format::read);
    }
  }

  private <T> void time(String name, List<T> inputs, Consumer<? super T> stage) {
    long best = Long.MAX_VALUE;
    for (long end = System.nanoTime() + NANOS_PER_STAGE; System.nanoTime() < end; ) {
      long start = System.nanoTime();
      inputs.forEach(stage);
      best = Math.min(best, System.nanoTime() - start);
    }
    out.printf(
        Locale.ROOT,
        "host %s: %,.0f MP/s, %.3f ms an image%n",
        name,
        photos.pixels() * 1e3 / best,
        best / 1e6 / photos.count());
  }

  private static Consumer<Object> running(Graph graph) {
    return source -> Engine.inJava(graph, Workloads.row(source));
  }

  private static Image edges(Image photo) {
    Image mask = Image.zeros(photo.shape().withDepth(Depth.BIT));
    new Canny(3, false).onHost(List.of(photo), new double[] {100, 200}, mask);
    return mask;
  }
}
