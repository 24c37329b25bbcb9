"""Sky, fog, clouds and volumes."""

from __future__ import annotations

from ..engine.text import to_float32
from .actors import Info, Volume
from .components import NOT_NEGATIVE, LightComponentBase, SceneComponent
from .declare import Property, component


class SkyLightComponent(LightComponentBase, defaults={"intensity": 1.0}):
    real_time_capture = Property("bool")
    lower_hemisphere_color = Property("LinearColor", (0.0, 0.0, 0.0, 1.0))


class SkyLight(Info, components={"SkyLightComponent0": ("SkyLightComponent", "root_component", "light_component")}):
    light_component = component("SkyLightComponent")


class SkyAtmosphereComponent(SceneComponent):
    rayleigh_scattering_scale = Property("float", to_float32(0.0331), clamp=NOT_NEGATIVE)
    mie_scattering_scale = Property("float", to_float32(0.003996), clamp=NOT_NEGATIVE)


class SkyAtmosphere(
    Info,
    components={"SkyAtmosphereComponent": ("SkyAtmosphereComponent", "root_component", "sky_atmosphere_component")},
):
    sky_atmosphere_component = component("SkyAtmosphereComponent")


class ExponentialHeightFogComponent(SceneComponent):
    fog_density = Property("float", to_float32(0.02), clamp=(0.0, 10.0))
    fog_height_falloff = Property("float", to_float32(0.2), clamp=(0.0, 2.0))
    fog_inscattering_luminance = Property("LinearColor", (0.0, 0.0, 0.0, 1.0))
    enable_volumetric_fog = Property("bool")


class ExponentialHeightFog(
    Info, components={"HeightFogComponent0": ("ExponentialHeightFogComponent", "root_component", "component")}
):
    component = component("ExponentialHeightFogComponent")


class VolumetricCloudComponent(SceneComponent):
    layer_bottom_altitude = Property("float", 5.0)


class VolumetricCloud(
    Info,
    components={
        "VolumetricCloudComponent": ("VolumetricCloudComponent", "root_component", "volumetric_cloud_component")
    },
):
    volumetric_cloud_component = component("VolumetricCloudComponent")


class TriggerVolume(Volume): ...


class BlockingVolume(Volume): ...


class LightmassImportanceVolume(Volume): ...
