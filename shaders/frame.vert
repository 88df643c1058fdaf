#version 330 core
// Places a pane's frame in the window, as a strip of two triangles. It needs no vertex buffer.

uniform vec2 window_size;  // in pixels
uniform vec4 frame_area;   // the frame's top left corner and its size, in the window's pixels

out vec2 place;  // in the frame, from (0, 0) at its top left to (1, 1) at its bottom right

void main() {
  place = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  vec2 position = frame_area.xy + place * frame_area.zw;
  gl_Position = vec4((2.0 * position / window_size - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
