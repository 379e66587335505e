vec3 to_srgb(vec3 light) {
  return mix(light * 12.92, 1.055 * pow(max(light, 0), vec3(1 / 2.4)) - 0.055,
             greaterThan(light, vec3(0.0031308)));
}
