package io.ocellus.ops;

import static org.bytedeco.opencv.global.opencv_core.BORDER_DEFAULT;
import static org.bytedeco.opencv.global.opencv_imgproc.pyrUp;

import io.ocellus.image.Depth;
import io.ocellus.ops.OperatorCases.Case;
import io.ocellus.ops.pyramid.Combine;
import io.ocellus.ops.pyramid.PyrDown;
import io.ocellus.ops.pyramid.PyrUp;
import io.ocellus.ops.pyramid.Reconstruct;
import java.util.List;
import org.bytedeco.opencv.opencv_core.Size;

final class PyramidCases extends OperatorCases {
  PyramidCases() {
    for (Depth depth : List.of(Depth.U8, Depth.U16, Depth.S16)) {
      add(
          new PyrUp(),
          3,
          depth,
          (shape, random) ->
              new double[] {
                2 * shape.width() - random.nextInt(2), 2 * shape.height() - random.nextInt(2)
              },
          (in, out, n) -> pyrUp(in, out, new Size((int) n[0], (int) n[1]), BORDER_DEFAULT));
    }
    Graph thereAndBack =
        b -> {
          int small = b.apply(new PyrDown(), 0);
          int detail =
              node(
                  b,
                  new Combine("l", Depth.U8, -1, Depth.S16),
                  List.of(0, node(b, new PyrUp(), List.of(small, 0))));
          return node(
              b,
              new Reconstruct(),
              List.of(detail, b.apply(new Combine("l", Depth.U8, 0, Depth.S16), small)));
        };
    cases.add(
        new Case(
            "Laplacian pyramid and back", 3, Depth.U8, thereAndBack, NONE, (image, n) -> image));
  }
}
