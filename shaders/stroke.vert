#version 330 core
// Covers each stroke (viewer/state/strokes.hpp) with a rectangle, as one instance of a strip of two triangles.

uniform vec2 window_size;  // in pixels
uniform vec2 pane_origin;  // in the window's pixels

layout(location = 0) in vec3 from;  // x and y in the pane's pixels, and the depth
layout(location = 1) in vec3 to;
layout(location = 2) in float radius;
layout(location = 3) in vec4 color;

out vec2 position;  // in the window's pixels
flat out vec3 stroke_from;
flat out vec3 stroke_to;
flat out float stroke_radius;
flat out vec4 stroke_color;

void main() {
  stroke_from = from + vec3(pane_origin, 0.0);
  stroke_to = to + vec3(pane_origin, 0.0);
  stroke_radius = radius;
  stroke_color = color;

  vec2 span = to.xy - from.xy;
  vec2 along = length(span) > 1e-3 ? normalize(span) : vec2(1.0, 0.0);
  vec2 across = vec2(-along.y, along.x);
  float reach = radius + 1.0;  // leaves room for the soft edge
  position = (gl_VertexID & 1) == 0 ? stroke_from.xy - along * reach : stroke_to.xy + along * reach;
  position += across * (gl_VertexID < 2 ? -reach : reach);
  gl_Position = vec4((2.0 * position / window_size - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
