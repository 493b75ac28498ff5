#version 450

layout(location = 0) out Trail { float ages[]; };

float history[];

void place(vec4 at) {
    history[4] = ages[1] = at.w;
    gl_Position = at;
}
