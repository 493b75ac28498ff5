#version 460
void idle() {}
