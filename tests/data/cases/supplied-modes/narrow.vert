#version 460
layout(location = 1, xfb_buffer = 0, xfb_offset = 0, xfb_stride = 4) out float own;
void capture() {}
void main() { own = 1.0; capture(); }
