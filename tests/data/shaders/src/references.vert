#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require

struct Vertex { vec3 position; vec2 uv; };
layout(buffer_reference, std430) readonly buffer Vertices { Vertex at[]; };
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node { Node parent; mat4 transform; uint visits; uint count; };
layout(push_constant) uniform Draw { Vertices vertices; Node nodes[2]; uvec2 address; };
layout(location = 0) out vec2 uv;

Node above(Node node) { return node.count > 1 ? node.parent : Node(address); }

void main() {
    Vertex vertex = vertices.at[gl_VertexIndex];
    vec4 position = vec4(vertex.position, 1);
    for (Node node = nodes[gl_InstanceIndex & 1]; uvec2(node) != uvec2(0); node = above(node)) {
        position = node.transform * position;
        node.count = atomicAdd(node.visits, 1) / node.count;
    }
    uv = vertex.uv;
    gl_Position = position;
}
