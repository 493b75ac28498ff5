#version 460
layout(location = 3) in float weight;
float read() { return weight; }
