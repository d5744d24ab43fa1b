package io.ocellus.jobs.bench;

import io.ocellus.codec.DecodeMode;
import io.ocellus.codec.ImageFiles;
import io.ocellus.engine.DeviceChoice;
import io.ocellus.engine.Engine;
import io.ocellus.engine.EngineOptions;
import io.ocellus.engine.ResidentBatch;
import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.ops.canny.Canny;
import io.ocellus.ops.encode.EncodePng;
import io.ocellus.ops.pyramid.PyrDown;
import io.ocellus.pipeline.Form;
import io.ocellus.pipeline.Node;
import io.ocellus.pipeline.Pipeline;
import io.ocellus.pipeline.PipelineBuilder;
import io.ocellus.pipeline.Reader;
import java.io.PrintWriter;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Times single stages: the host's on one thread, and the device's on pixels that are there. */
record StageBench(EngineOptions options, PrintWriter out) {
  private static final long SECOND = 1_000_000_000;

  /** More than a GPU's cache holds. */
  private static final long PIXELS_PER_BATCH = 128_000_000;

  /** Has a mask widened on the device, which is the output that other libraries are timed with. */
  private record AsBytes() implements Reader {
    @Override
    public Object read(Image image) {
      return image;
    }

    @Override
    public Form takes() {
      return Form.PIXELS;
    }
  }

  void run(List<byte[]> files, List<byte[]> frames) {
    List<Image> photos =
        files.stream().map(file -> ImageFiles.open(file).decode(DecodeMode.GRAY)).toList();
    onHost("decode to gray", files, photos, file -> ImageFiles.open(file).decode(DecodeMode.GRAY));
    Pipeline toMask = canny(EncodePng.ONE_BIT);
    onHost("Canny", photos, photos, photo -> toMask.onHost(inputs(photo), Long.MAX_VALUE));
    Pipeline pyrDown = pyrDown();
    onHost("pyrDown", photos, photos, photo -> pyrDown.onHost(inputs(photo), Long.MAX_VALUE));
    List<Image> masks = photos.stream().map(StageBench::edges).toList();
    for (EncodePng format : EncodePng.values()) {
      long bytes = masks.stream().mapToLong(mask -> format.read(mask).length).sum();
      onHost(
          "edges to %s (%d kB)"
              .formatted(format == EncodePng.ONE_BIT ? "png1" : "png", bytes / 1000),
          masks,
          photos,
          format::read);
    }

    Engine engine = new Engine(options);
    if (!engine.deviceName().equals(DeviceChoice.JAVA.word())) {
      List<Image> batch = repeated(photos);

      onDevice(engine, "Canny, photos", canny(new AsBytes()), batch);

      onDevice(engine, "pyrDown, photos", pyrDown, batch);
      for (byte[] file : frames) {
        Image frame = ImageFiles.open(file).decode(DecodeMode.GRAY);
        String size = frame.shape().width() + "x" + frame.shape().height();
        List<Image> copies = repeated(List.of(frame));
        onDevice(engine, "Canny, " + size, canny(new AsBytes()), copies);
        onDevice(engine, "pyrDown, " + size, pyrDown, copies);
      }
    }
  }

  private <T> void onHost(String name, List<T> inputs, List<Image> photos, Consumer<T> stage) {
    long best = Long.MAX_VALUE;
    for (long end = System.nanoTime() + 2 * SECOND; System.nanoTime() < end; ) {
      long start = System.nanoTime();
      inputs.forEach(stage);
      best = Math.min(best, System.nanoTime() - start);
    }
    out.printf(
        Locale.ROOT,
        "host %s: %,.0f MP/s, %.3f ms an image%n",
        name,
        pixels(photos) * 1e3 / best,
        best / 1e6 / photos.size());
  }

  private void onDevice(Engine engine, String name, Pipeline pipeline, List<Image> images) {
    try (ResidentBatch batch =
        new ResidentBatch(engine, pipeline, images.stream().map(StageBench::inputs).toList())) {
      batch.time(1);
      int passes = (int) Math.max(1, Math.min(200, SECOND / batch.time(1).wall()));
      ResidentBatch.Timing timing = batch.time(passes);
      String kernels =
          timing.kernels().entrySet().stream()
              .map(entry -> entry.getKey().name() + " " + entry.getValue() / 1000)
              .collect(Collectors.joining(", "));
      out.printf(
          Locale.ROOT,
          "device %s: %,.0f MP/s (microseconds for %d images: %s)%n",
          name,
          pixels(images) * 1e3 / timing.wall(),
          images.size(),
          kernels);
    }
  }

  private static Object[] inputs(Image image) {
    return new Object[] {image, 100.0, 200.0};
  }

  private static Pipeline canny(Reader form) {
    PipelineBuilder builder = new PipelineBuilder();
    builder.status(
        builder.add(
            new Node.Apply(
                new Canny(3, false), List.of(builder.add(new Node.Pixels(0))), List.of(1, 2))),
        form);
    return builder.build();
  }

  private static Pipeline pyrDown() {
    PipelineBuilder builder = new PipelineBuilder();
    builder.status(
        builder.apply(new PyrDown(), builder.add(new Node.Pixels(0))), new Reader.Pixels());
    return builder.build();
  }

  private static Image edges(Image photo) {
    Image mask = Image.zeros(photo.shape().withDepth(Depth.BIT));
    new Canny(3, false).onHost(List.of(photo), new double[] {100, 200}, mask);
    return mask;
  }

  private static List<Image> repeated(List<Image> images) {
    return Collections.nCopies((int) Math.max(1, PIXELS_PER_BATCH / pixels(images)), images)
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  private static long pixels(List<Image> images) {
    return images.stream().mapToLong(image -> image.shape().pixels()).sum();
  }
}
