#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_debug_printf : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(buffer_reference) buffer R { int x; };
layout(constant_id=1) const int K = -3;
layout(binding=0) uniform sampler2DArrayShadow s;
layout(binding=1, rgba8) uniform image2D im;
layout(binding=3) uniform sampler2DMS ms;
layout(binding=2) uniform U { mat4 m; R r; float a[K+5]; double d; int64_t l; float16_t h; int8_t b; } u;
layout(location=0) out vec4 c;
float f(float x, inout int y){ return x*0.1; }
void main(){ int y=-1; c = vec4(textureGradOffset(s, vec4(1), vec2(0), vec2(0), ivec2(1)))+imageLoad(im, ivec2(0)).wzyx + texelFetch(ms, ivec2(0), 1);
 [[dependency_length(4)]] for(int i=0;i<K*2;i++) c.x += sin(f(c.y,y))+float(u.d*0.1lf)+float(u.l+5000000000l)+float(u.h*1.5hf)+float(u.b+int8_t(-2));
 switch(u.r.x){case -1: c.y=subgroupAdd(c.x);break; case 2: discard;} u.r.x=2; debugPrintfEXT("a \"q\" %d\n", y);}
