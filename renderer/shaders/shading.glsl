// glTF's metallic-roughness model, scaled so that white, facing a light of intensity 1, is 1.

// For each cluster, where its lights begin and end in this same list. See passes/light_clusters.hpp.
layout(binding = 5) readonly buffer Clusters { uint clusters[]; };
layout(binding = 8) uniform samplerCube reflection_map;

struct Reflectance {
  vec3 normal;
  vec3 to_eye;
  vec3 diffuse;
  vec3 specular;
  float roughness;
};

vec3 direct_light(Reflectance point, vec3 to_light) {
  vec3 halfway = normalize(to_light + point.to_eye * 1.0001);
  float n_dot_l = max(dot(point.normal, to_light), 0);
  float n_dot_v = max(dot(point.normal, point.to_eye), 1e-3);
  float n_dot_h = max(dot(point.normal, halfway), 0);
  float alpha = point.roughness * point.roughness;
  float denominator = n_dot_h * n_dot_h * (alpha * alpha - 1) + 1;
  float lobe = 0.5 * alpha * alpha /
               (denominator * denominator * mix(2 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, alpha));
  float grazing = 1 - max(dot(halfway, point.to_eye), 0);
  vec3 fresnel = mix(point.specular, vec3(1), grazing * grazing * grazing * grazing * grazing);
  return (point.diffuse + fresnel * lobe) * n_dot_l;
}

vec3 local_light(Reflectance point, vec3 position, vec3 face_normal, Light light) {
  vec3 ray = position - light.position.xyz;
  float squared = max(dot(ray, ray), 0.01);
  float nearness = inversesqrt(squared);
  float part_of_range = squared * light.position.w;
  float window = clamp(1 - part_of_range * part_of_range, 0, 1) *
                 clamp(dot(light.cone, vec4(ray * nearness, 1)), 0, 1) * nearness;
  float strength = window * window;
  if (kLightShadows && min(light.color.w + 1, strength) > 0) {
    strength *= light_visibility(light.color.w, ray, face_normal);
  }
  vec3 reflected = kFine ? direct_light(point, -ray * nearness)
                         : (point.diffuse + point.specular) * max(dot(point.normal, ray) * -nearness, 0);
  return reflected * light.color.rgb * strength;
}

vec3 local_lights(Reflectance point, vec3 position, vec3 face_normal) {
  vec3 sum = vec3(0);
  if (!kClustered) {
    for (uint i = 0; i < kLights; ++i) {
      sum += local_light(point, position, face_normal, lighting.lights[i]);
    }
    return sum;
  }
  const vec3 kClusters = vec3(32, 18, 16);
  float depth = max(dot(position - view.eye.xyz, view.forward.xyz), 1e-3);
  vec3 place = vec3(gl_FragCoord.xy / view.pixels * kClusters.xy,
                    log2(depth) * lighting.cluster_slices.x + lighting.cluster_slices.y);
  uint cluster = uint(dot(floor(clamp(place, vec3(0), kClusters - 1)),
                          vec3(1, kClusters.x, kClusters.x * kClusters.y)));
  uint end = clusters[cluster + 1];
  for (uint i = clusters[cluster]; i < end; ++i) {
    sum += local_light(point, position, face_normal, lighting.lights[clusters[i]]);
  }
  return sum;
}

vec3 panorama_light(Reflectance point, vec3 mirrored) {
  const float kLastLevel = 5;
  vec3 n = in_panorama(point.normal);
  vec3 irradiance = lighting.irradiance[0].rgb + lighting.irradiance[1].rgb * n.x +
                    lighting.irradiance[2].rgb * n.y + lighting.irradiance[3].rgb * n.z +
                    lighting.irradiance[4].rgb * (n.x * n.y) +
                    lighting.irradiance[5].rgb * (n.y * n.z) +
                    lighting.irradiance[6].rgb * (n.z * n.x) +
                    lighting.irradiance[7].rgb * (n.x * n.x - n.y * n.y) +
                    lighting.irradiance[8].rgb * (3 * n.z * n.z - 1);
  vec3 reflected = textureLod(reflection_map, in_panorama(mirrored), point.roughness * kLastLevel).rgb;
  float grazing = 1 - max(dot(point.normal, point.to_eye), 0);
  vec3 fresnel = mix(point.specular, max(vec3(1 - point.roughness), point.specular),
                     grazing * grazing * grazing * grazing * grazing);
  return (point.diffuse * max(irradiance, 0) * (1 - fresnel) + fresnel * reflected) *
         lighting.panorama.z;
}

vec3 ambient_light(Reflectance point) {
  vec3 mirrored = reflect(-point.to_eye, point.normal);
  if (kPanorama) return panorama_light(point, mirrored);
  vec3 blurred = lighting.ambient.rgb * (0.8 + 0.3 * point.normal.y);
  vec3 sharp =
      mix(lighting.ambient.rgb / 2, gradient_toward(mirrored), smoothstep(-0.2, 0.1, mirrored.y));
  return point.diffuse * blurred + point.specular * mix(sharp, blurred, point.roughness);
}

vec3 shaded(Surface s, vec3 face_normal, float occlusion) {
  float metallic = clamp(s.metallic, 0, 1);
  Reflectance point = Reflectance(s.normal, s.to_eye, s.color * (1 - metallic),
                                  mix(vec3(0.04), s.color, metallic), clamp(s.roughness, 0, 1));
  vec3 light = ambient_light(point) * occlusion;
  point.roughness = max(point.roughness, 0.08);
  light += direct_light(point, lighting.to_sun.xyz) * lighting.sun_color.rgb *
           sun_visibility(s.position, face_normal);
  light += local_lights(point, s.position, face_normal);
  return (light + s.emission) * lighting.ambient.w;
}
