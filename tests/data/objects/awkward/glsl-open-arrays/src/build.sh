#!/bin/sh
set -e
cd "$(dirname "$0")"
for shader in vertex.vert geometry.geom; do glslang --quiet -V $shader -o "../${shader%.*}.spv"; done
for library in placing.vert clipping.vert corners.geom; do glslang --quiet -V --no-link $library -o "../${library%.*}.spv"; done
glslang --quiet -V --no-link --target-env vulkan1.3 strokes.mesh -o ../strokes.spv
