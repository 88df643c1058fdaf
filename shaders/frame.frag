#version 330 core
// Shows a frame. The sampler's bilinear filter scales up a coarse one. A frame of full size lies texel on pixel, and
// is not changed.

uniform sampler2D colors;  // premultiplied, so that filtering does not darken the edges of what is drawn

in vec2 place;
out vec4 pixel;

void main() { pixel = texture(colors, place); }
