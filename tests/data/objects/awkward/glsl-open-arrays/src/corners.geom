#version 450

vec4 middle() { return (gl_in[0].gl_Position + gl_in[1].gl_Position) / 2.0; }
