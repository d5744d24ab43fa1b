package io.ocellus.ops;

import io.ocellus.codec.DecodeMode;
import io.ocellus.engine.Counter;
import io.ocellus.engine.Engine;
import io.ocellus.engine.Row;
import io.ocellus.engine.Run;
import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import io.ocellus.ops.canny.Canny;
import io.ocellus.ops.encode.EncodeJpeg;
import io.ocellus.ops.pyramid.PyrDown;
import io.ocellus.ops.stats.Tallies;
import io.ocellus.pipeline.Node;
import io.ocellus.pipeline.Pipeline;
import io.ocellus.pipeline.PipelineBuilder;
import java.util.List;

/** The kernels that most jobs use, for warming and tuning. */
public final class CommonWork {
  private CommonWork() {}

  /** From a file and two thresholds, in gray and in colour. */
  public static Pipeline pipeline() {
    PipelineBuilder builder = new PipelineBuilder();
    for (DecodeMode mode : List.of(DecodeMode.GRAY, DecodeMode.COLOR)) {
      int image = builder.add(new Node.Decode(0, mode));
      builder.apply(new PyrDown(), image);
      builder.apply(
          new Tallies(),
          builder.add(new Node.Apply(new Canny(3, false), List.of(image), List.of(1, 2))));
    }
    return builder.build();
  }

  /** Makes the engine's context, and builds those kernels. */
  public static void warm(Engine engine, Counter.Sink counts) {
    Object[] row = {
      new EncodeJpeg(50).read(Image.zeros(new Shape(64, 64, 3, Depth.U8))), 100.0, 200.0
    };
    try (Run<String> run =
        engine.run(pipeline(), List.of(new Row<>("", 0, row)).iterator(), counts)) {
      run.next();
    }
  }
}
