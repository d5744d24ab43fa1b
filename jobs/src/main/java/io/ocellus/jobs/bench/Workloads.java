package io.ocellus.jobs.bench;

import io.ocellus.codec.DecodeMode;
import io.ocellus.image.Image;
import io.ocellus.ops.canny.Canny;
import io.ocellus.ops.pyramid.PyrDown;
import io.ocellus.pipeline.Form;
import io.ocellus.pipeline.Node;
import io.ocellus.pipeline.Pipeline;
import io.ocellus.pipeline.PipelineBuilder;
import io.ocellus.pipeline.Reader;
import java.util.List;

/** The pipelines that are timed. Their results stay where they are computed. */
final class Workloads {
  /** Has a mask widened to bytes, which is the output that other libraries are timed with. */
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

  private Workloads() {}

  /** A row for any of these, from a file or an image. */
  static Object[] row(Object source) {
    return new Object[] {source, 100.0, 200.0};
  }

  static Pipeline decode(DecodeMode mode) {
    PipelineBuilder builder = new PipelineBuilder();
    builder.status(builder.add(new Node.Decode(0, mode)), new Reader.Pixels());
    return builder.build();
  }

  static Pipeline cannyToBits() {
    return canny(new Reader.Pixels());
  }

  static Pipeline cannyToBytes() {
    return canny(new AsBytes());
  }

  static Pipeline pyrDown() {
    PipelineBuilder builder = new PipelineBuilder();
    builder.status(
        builder.apply(new PyrDown(), builder.add(new Node.Pixels(0))), new Reader.Pixels());
    return builder.build();
  }

  private static Pipeline canny(Reader form) {
    PipelineBuilder builder = new PipelineBuilder();
    builder.status(canny(builder, builder.add(new Node.Pixels(0))), form);
    return builder.build();
  }

  private static int canny(PipelineBuilder builder, int image) {
    return builder.add(new Node.Apply(new Canny(3, false), List.of(image), List.of(1, 2)));
  }
}
