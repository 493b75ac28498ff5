#!/bin/sh
# Compiles each shader as the oldest SPIR-V that can hold it, and as 1.6 with debug info.
set -e
cd "$(dirname "$0")"
for shader in *.vert *.frag *.comp; do
    oldest=spirv1.0
    debug=-gVS
    case $shader in
    particles.comp | compaction.comp) oldest=spirv1.3 ;;
    lighting.frag) debug=-g ;; # With -gVS, glslang refers to a constant before declaring it.
    esac
    glslang --quiet -V --target-env $oldest "$shader" -o "../$shader.old.spv"
    # Debug info records the working directory and the command line.
    (cd / && glslang --quiet -V $debug --target-env vulkan1.3 --stdin -S "${shader##*.}" -o /dev/stdout) \
        <"$shader" >"../$shader.new.spv"
done
