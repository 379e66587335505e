// Morph targets, and then joints. models/skinning.hpp says what an instance's pose holds.

// As VertexBinding in models/model.hpp.
layout(location = 10) in uvec4 a_joints;
layout(location = 11) in vec4 a_joint_weights;
layout(location = 12) in uvec3 a_morphs;  // Its first offset, their count, and the first weight.

layout(binding = 4) readonly buffer MorphOffsets { vec4 morph_offsets[]; };

void apply_pose(uint first, inout vec3 position, inout vec3 normal) {
  for (uint i = 0; i < a_morphs.y; ++i) {
    float weight = instance_data[first + a_morphs.z + i].x;
    position += weight * morph_offsets[a_morphs.x + 2 * i].xyz;
    normal += weight * morph_offsets[a_morphs.x + 2 * i + 1].xyz;
  }
  mat3x4 rows = mat3x4(0);
  for (int i = 0; i < 4 && a_joint_weights[i] > 0; ++i) {
    uint at = first + 3 * a_joints[i];
    rows += a_joint_weights[i] *
            mat3x4(instance_data[at], instance_data[at + 1], instance_data[at + 2]);
  }
  position = vec4(position, 1) * rows;
  // The cofactors, which are the inverse transpose but for a factor.
  vec3 across = cross(rows[1].xyz, rows[2].xyz);
  normal = normal * mat3(across, cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
  normal = normalize(dot(rows[0].xyz, across) < 0 ? -normal : normal);
}
