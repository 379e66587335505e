"""Runs in Blender. Builds a level, and exports it to the folder after `--` in several forms."""

import math
import sys

import bpy

folder = sys.argv[-1]
bpy.ops.wm.read_factory_settings(use_empty=True)


def named(name, **properties):
    made = bpy.context.object
    made.name = name
    for key, value in properties.items():
        made[key] = value
    return made


bpy.ops.mesh.primitive_plane_add(size=20, location=(0, 0, 1))
floor = named("Floor", **{"Collider.shape": "mesh", "painter": "someone"})
bpy.ops.mesh.primitive_cube_add(location=(3, 2, 5), rotation=(0, 0, math.radians(30)))
crate = named("Crate", Collider={"shape": "hull"}, Body='{"mass": 7}')
crate["Mesh.casts_shadow"] = False
bpy.ops.mesh.primitive_uv_sphere_add(location=(-3, 0, 6))
ball = named("Böll", Collider={"shape": "sphere", "size": [2.0, 2.0, 2.0]}, Body={})
bpy.ops.object.empty_add()
named("Rope", **{"Joint.a": ball, "Joint.anchor": [-3.0, 6.0, 0.0]})
bpy.ops.object.light_add(type="SUN", rotation=(0.5, 0.4, 0))
named("Sun").data.energy = math.pi
bpy.ops.object.light_add(type="SPOT", location=(0, -3, 7))
named("Spot").data.energy = 1000
bpy.ops.object.camera_add(location=(0, -20, 9), rotation=(math.radians(70), 0, 0))
named("Camera")

settings = {"export_extras": True, "export_cameras": True, "export_lights": True}
bpy.ops.export_scene.gltf(filepath=f"{folder}/level.glb", **settings)
bpy.ops.export_scene.gltf(
    filepath=f"{folder}/a+b c.gltf", export_format="GLTF_SEPARATE", **settings
)
bpy.ops.export_scene.gltf(
    filepath=f"{folder}/unitless.glb", convert_lighting_mode="COMPAT", **settings
)
