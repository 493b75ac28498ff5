#version 460
uint next = 7u;
uint f() { return next++; }
