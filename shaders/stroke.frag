#version 330 core
// Draws a stroke over a frame, and hides it where the frame shows something nearer. Exports do the same arithmetic on
// the CPU, in viewer/state/strokes.cpp.

uniform vec4 frame_area;  // the frame's top left corner and its size, in the window's pixels
uniform sampler2D colors;
uniform sampler2D depths;  // where each ray became half opaque, or infinity
uniform bool has_depths;
uniform bool orthographic;

in vec2 position;
flat in vec3 stroke_from;
flat in vec3 stroke_to;
flat in float stroke_radius;
flat in vec4 stroke_color;
out vec4 pixel;

// How much one of the frame's texels hides of a point at `depth`.
float occlusion_by(ivec2 texel, float depth) {
  texel = clamp(texel, ivec2(0), textureSize(depths, 0) - 1);
  return texelFetch(depths, texel, 0).r < depth ? texelFetch(colors, texel, 0).a : 0.0;
}

// Depths cannot be interpolated across a silhouette, so the four nearest texels are tested and the results are
// interpolated (percentage-closer filtering; Reeves, Salesin and Cook, 1987). In a frame of full size, one texel has
// all the weight.
float occlusion(float depth) {
  vec2 at = (position - frame_area.xy) / frame_area.zw * vec2(textureSize(depths, 0)) - 0.5;
  ivec2 first = ivec2(floor(at));
  vec2 weight = at - vec2(first);
  return mix(mix(occlusion_by(first, depth), occlusion_by(first + ivec2(1, 0), depth), weight.x),
             mix(occlusion_by(first + ivec2(0, 1), depth), occlusion_by(first + ivec2(1, 1), depth), weight.x),
             weight.y);
}

void main() {
  vec2 span = stroke_to.xy - stroke_from.xy;
  float share = clamp(dot(position - stroke_from.xy, span) / max(dot(span, span), 1e-12), 0.0, 1.0);
  float coverage = clamp(stroke_radius + 0.5 - distance(position, stroke_from.xy + span * share), 0.0, 1.0);
  // In perspective, it is the depth's reciprocal that is linear in the picture.
  float depth = orthographic ? mix(stroke_from.z, stroke_to.z, share)
                             : 1.0 / mix(1.0 / stroke_from.z, 1.0 / stroke_to.z, share);
  float opacity = stroke_color.a * coverage * (has_depths ? 1.0 - occlusion(depth) : 1.0);
  pixel = vec4(stroke_color.rgb, 1.0) * opacity;
}
