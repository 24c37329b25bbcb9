"""Components, with the structs and enums of their properties. No setter here records itself for undo."""

from __future__ import annotations

import math

from ..engine import bounds, maths, scene
from ..engine.maths import Pose, Quad, Triple
from ..engine.objects import TYPES, UObject
from ..engine.text import to_float32
from .bases import EnumBase, StructBase, new_instance
from .core import Object
from .declare import Property, internal, method
from .structs import writable

NOT_NEGATIVE = (0.0, math.inf)


class ComponentMobility(EnumBase):
    STATIC = 0
    STATIONARY = 1
    MOVABLE = 2


class RelativeTransformSpace(EnumBase):
    RTS_WORLD = 0


class LightUnits(EnumBase):
    UNITLESS = 0
    CANDELAS = 1
    LUMENS = 2
    EV = 3
    NITS = 4


class CameraProjectionMode(EnumBase):
    PERSPECTIVE = 0
    ORTHOGRAPHIC = 1


class AutoExposureMethod(EnumBase):
    AEM_HISTOGRAM = 0
    AEM_BASIC = 1
    AEM_MANUAL = 2


class LightingChannels(StructBase):
    channel0 = Property("bool")
    channel1 = Property("bool")
    channel2 = Property("bool")


class PostProcessSettings(StructBase, positional=False):
    override_color_saturation = writable("bool", engine_name="bOverride_ColorSaturation")
    override_bloom_intensity = writable("bool", engine_name="bOverride_BloomIntensity")
    override_auto_exposure_method = writable("bool", engine_name="bOverride_AutoExposureMethod")
    override_auto_exposure_bias = writable("bool", engine_name="bOverride_AutoExposureBias")
    override_vignette_intensity = writable("bool", engine_name="bOverride_VignetteIntensity")
    color_saturation = writable("Vector4", (1.0, 1.0, 1.0, 1.0))
    bloom_intensity = writable("float", to_float32(0.675))
    auto_exposure_method = writable("AutoExposureMethod")
    auto_exposure_bias = writable("float", 1.0)
    vignette_intensity = writable("float", to_float32(0.4))
    lens_flare_tints = Property("LinearColor", (1.0, 1.0, 1.0, 0.5), attribute="none", length=8)


class BodyInstanceCore(StructBase, module="PhysicsCore"):
    simulate_physics = Property("bool")
    enable_gravity = Property("bool", True)


class BodyInstance(BodyInstanceCore): ...


class ActorComponent(Object, abstract=True):
    component_tags = writable("Array[Name]")
    auto_activate = Property("bool")
    is_editor_only = Property("bool")
    added_to_instance = internal("bool")

    @method(returns="Actor")
    def get_owner(self) -> UObject | None:
        return self._object.enclosing("Actor")


class SceneComponent(ActorComponent):
    relative_location = Property("Vector")
    relative_rotation = Property("Rotator")
    relative_scale3d = Property("Vector", maths.ONE)
    absolute_location = writable("bool")
    absolute_rotation = writable("bool")
    absolute_scale = writable("bool")
    mobility = Property("ComponentMobility", "MOVABLE")
    visible = Property("bool", True)
    hidden_in_game = Property("bool")
    attach_parent = internal("SceneComponent")
    attach_socket = internal("Name", engine_name="AttachSocketName")

    @method(returns="SceneComponent")
    def get_attach_parent(self) -> UObject | None:
        return scene.parent_of(self._object)

    @method(returns="Name")
    def get_attach_socket_name(self) -> object:
        return self._object["attach_socket"]

    @method("Name, RelativeTransformSpace", "Transform")
    def get_socket_transform(self, socket_name: str, transform_space: str = "RTS_WORLD") -> Pose:
        return scene.socket_pose(self._object, socket_name)

    @method(returns="Vector")
    def get_world_location(self) -> Triple:
        return scene.world_pose(self._object).location

    @method(returns="Transform")
    def get_world_transform(self) -> Pose:
        return scene.world_pose(self._object)

    @method(returns="Transform")
    def get_relative_transform(self) -> Pose:
        return scene.relative_pose(self._object)

    @method("ComponentMobility")
    def set_mobility(self, new_mobility: str) -> None:
        self._object["mobility"] = new_mobility

    def _socket_names(self) -> list[str]:
        return []

    @method(returns="Array[Name]")
    def get_all_socket_names(self) -> list[str]:
        return self._socket_names()


class PrimitiveComponent(SceneComponent, abstract=True):
    cast_shadow = Property("bool", True, engine_name="CastShadow")
    body_instance = Property("BodyInstance", (False, True))
    bounds_scale = Property("float", 1.0, attribute="none")
    translucency_sort_priority = Property("int32")
    render_custom_depth = Property("bool")
    custom_depth_stencil_value = Property("int32")
    lighting_channels = Property("LightingChannels", (True, False, False))

    def _materials(self) -> list[UObject | None]:
        return []

    @method(returns="int32")
    def get_num_materials(self) -> int:
        return len(self._materials())

    @method(returns="Array[Name]")
    def get_material_slot_names(self) -> list[str]:
        mesh = self._object.values.get("static_mesh")
        return [slot[1] for slot in mesh["static_materials"]] if mesh else []

    @method("int32", "MaterialInterface")
    def get_material(self, element_index: int) -> UObject | None:
        return self._material(element_index)

    def _material(self, element_index: int) -> UObject | None:
        overrides = dict(enumerate(self._object.values.get("override_materials", ())))
        return overrides.get(element_index) or dict(enumerate(self._materials())).get(element_index)

    @method("int32, MaterialInterface")
    def set_material(self, element_index: int, material: UObject | None) -> None:
        self._override(element_index, material)

    def _override(self, element_index: int, material: UObject | None) -> None:
        if self._object.is_a("MeshComponent") and element_index >= 0:
            overrides = dict(enumerate(self._object["override_materials"])) | {element_index: material}
            self._object["override_materials"] = tuple(map(overrides.get, range(max(overrides) + 1)))

    @method("int32, MaterialInterface, Name", "MaterialInstanceDynamic")
    def create_dynamic_material_instance(
        self, element_index: int, source_material: UObject | None = None, optional_name: str = "None"
    ) -> UObject:
        made = new_instance(TYPES["MaterialInstanceDynamic"], self._object, optional_name)
        made["parent"] = source_material or self._material(element_index)
        self._override(element_index, made)
        return made


class MeshComponent(PrimitiveComponent, abstract=True):
    override_materials = Property("Array[MaterialInterface]", attribute="none")
    overlay_material = Property("MaterialInterface")

    @method(returns="Array[MaterialInterface]")
    def get_materials(self) -> list[UObject | None]:
        overrides = dict(enumerate(self._object["override_materials"]))
        return [overrides.get(slot) or material for slot, material in enumerate(self._materials())]


class StaticMeshComponent(MeshComponent, defaults={"mobility": "STATIC"}):
    static_mesh = Property("StaticMesh")
    forced_lod_model = Property("int32")

    def _socket_names(self) -> list[str]:
        mesh = self._object["static_mesh"]
        return [socket["socket_name"] for socket in mesh["sockets"]] if mesh else []

    def _materials(self) -> list[UObject | None]:
        mesh = self._object["static_mesh"]
        return [material for material, _ in mesh["static_materials"]] if mesh else []

    @method(returns="Vector, Vector")
    def get_local_bounds(self) -> object:
        return bounds.local_box(self._object) or (maths.ZERO, maths.ZERO)

    @method("StaticMesh", "bool")
    def set_static_mesh(self, new_mesh: UObject | None) -> bool:
        changed = new_mesh is not self._object["static_mesh"]
        self._object["static_mesh"] = new_mesh
        return changed


class BillboardComponent(PrimitiveComponent): ...


class BrushComponent(PrimitiveComponent, defaults={"mobility": "STATIC"}): ...


class ShapeComponent(PrimitiveComponent, abstract=True): ...


class BoxComponent(ShapeComponent):
    box_extent = Property("Vector", (32.0, 32.0, 32.0))


class SphereComponent(ShapeComponent): ...


class CapsuleComponent(ShapeComponent, defaults={"mobility": "STATIC"}):
    capsule_radius = Property("float", 40.0, clamp=NOT_NEGATIVE)
    capsule_half_height = Property("float", 92.0, clamp=NOT_NEGATIVE)


class LightComponentBase(SceneComponent, abstract=True, defaults={"mobility": "STATIONARY"}):
    intensity = Property("float", 5000.0, clamp=NOT_NEGATIVE)
    light_color = Property("Color", (255, 255, 255, 255))
    cast_shadows = Property("bool", True, engine_name="CastShadows")
    affects_world = Property("bool", True)
    indirect_lighting_intensity = Property("float", 1.0)
    samples_per_pixel = Property("int32", 1)


class LightComponent(LightComponentBase, abstract=True):
    temperature = Property("float", 6500.0)
    use_temperature = Property("bool")
    shadow_bias = Property("float", 0.5)
    light_function_material = Property("MaterialInterface")
    light_function_scale = Property("Vector", (1024.0, 1024.0, 1024.0))
    lighting_channels = Property("LightingChannels", (True, False, False))

    @method("float")
    def set_intensity(self, new_intensity: float) -> None:
        self._object["intensity"] = new_intensity

    @method("LinearColor, bool")
    def set_light_color(self, new_light_color: Quad, srgb: bool = True) -> None:
        def encoded(linear: float) -> float:
            return 12.92 * linear if linear <= 0.0031308 else 1.055 * math.pow(linear, 1 / 2.4) - 0.055

        r, g, b, a = (min(max(channel, 0.0), 1.0) for channel in new_light_color)
        channels = (*(encoded(channel) if srgb else channel for channel in (b, g, r)), a)
        self._object["light_color"] = tuple(round(channel * 255) for channel in channels)


class LocalLightComponent(LightComponent, abstract=True):
    attenuation_radius = Property("float", 1000.0)
    intensity_units = Property("LightUnits")

    @method("float")
    def set_attenuation_radius(self, new_radius: float) -> None:
        self._object["attenuation_radius"] = new_radius


class PointLightComponent(LocalLightComponent):
    source_radius = Property("float", clamp=NOT_NEGATIVE)
    use_inverse_squared_falloff = Property("bool", True)


class SpotLightComponent(PointLightComponent):
    inner_cone_angle = Property("float", clamp=(0.0, 80.0))
    outer_cone_angle = Property("float", 44.0, clamp=(1.0, 80.0))


class DirectionalLightComponent(LightComponent, defaults={"intensity": 10.0}):
    light_source_angle = Property("float", to_float32(0.5357))
    atmosphere_sun_light = Property("bool", True)
    dynamic_shadow_cascades = Property("int32", 4, clamp=(0, 10))


class CameraComponent(SceneComponent):
    field_of_view = writable("float", 90.0)
    aspect_ratio = writable("float", to_float32(1.777778))
    constrain_aspect_ratio = writable("bool", True)
    projection_mode = writable("CameraProjectionMode")
    post_process_settings = writable("PostProcessSettings")


class CineCameraComponent(CameraComponent, module="CinematicCamera"):
    current_focal_length = writable("float", 35.0, clamp=(4.0, 1000.0))
