#version 460
float level;
uvec2 f() { return uvec2(level); }
