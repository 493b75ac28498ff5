#version 460
struct Light { vec3 position; float radius; vec3 colour; bool enabled; };
layout(binding = 0) uniform Scene { mat4 view; mat3 normals; mat2 spin; Light lights[4]; float weights[3]; int count; } scene;
layout(push_constant) uniform Draw { vec4 tint; float cutoff; uint flags; } draw;
layout(constant_id = 0) const bool FOG = true;
layout(constant_id = 1) const int STEPS = 3;
layout(constant_id = 2) const float DENSITY = 0.1;
const int TAPS = STEPS * 2 + 1;
const ivec2 GRID = ivec2(TAPS, STEPS).yx;
layout(location = 0) in Surface { vec3 position; centroid vec2 uv; mat3 basis; flat uint material; noperspective float edge; } surface;
layout(location = 0) out vec4 colour;
layout(location = 1) out uvec2 picking;

vec3 shade(Light light, inout float total, out vec3 direction) {
    direction = normalize(light.position - surface.position);
    total += light.radius;
    return light.enabled ? light.colour * max(dot(surface.basis[2], direction), 0) : vec3(0);
}

void main() {
    float total = 0, taps[TAPS], nearest = 1.0 / 0.0;
    vec3 sum = vec3(0), direction;
    for (int i = 0; i < TAPS; i++) taps[i] = scene.weights[i % 3];
    for (int i = 0; i < scene.count; i++) {
        if (scene.lights[i].radius <= 0) continue;
        sum += shade(scene.lights[i], total, direction);
        nearest = min(nearest, direction.z);
        if (total > 100) break;
    }
    if (total < draw.cutoff || !gl_FrontFacing && (draw.flags & 1u) != 0) discard;
    if (FOG) sum = mix(sum, vec3(0.5), exp(-DENSITY * nearest));
    colour = draw.tint * vec4(inverse(scene.normals) * sum, taps[GRID.x]) + vec4(scene.spin * surface.uv, surface.edge, 0);
    picking = uvec2(surface.material, gl_PrimitiveID);
    gl_FragDepth = gl_FragCoord.z;
}
