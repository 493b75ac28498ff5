#version 450

layout(location = 0) in vec4 position;

void place(vec4 at) {}
void clip(float distance) {}

void main() {
    gl_PointSize = 1.0;
    place(position);
    clip(position.x);
}
