#version 460
uint last;
void remember(uint value) { last = value; }
uint f() { remember(4u); return last; }
