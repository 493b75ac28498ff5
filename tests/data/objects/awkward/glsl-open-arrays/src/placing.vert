#version 450

float history[];

void place(vec4 at) {
    history[4] = at.w;
    gl_Position = at;
}
