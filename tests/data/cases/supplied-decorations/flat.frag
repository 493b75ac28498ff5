#version 460
layout(location = 0) flat in uint id;
uint lane() { return id; }
