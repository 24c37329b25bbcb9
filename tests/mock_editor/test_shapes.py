import pytest


def test_an_actor_with_no_shape_has_its_bounds_at_the_origin(bench):
    assert [part.to_tuple() for part in bench.actor("Lamp").get_actor_bounds(False)] == [(0, 0, 0)] * 2
    assert [part.to_tuple() for part in bench.actor("Crate").get_actor_bounds(False)] == [(200, 0, 50), (50, 50, 50)]


@pytest.mark.parametrize(("by_triangles", "label", "started_inside"), [(True, "Floor", False), (False, "Crate", True)])
def test_only_simple_collision_has_an_inside(bench, unreal, by_triangles, label, started_inside):
    channel, unseen = unreal.TraceTypeQuery.TRACE_TYPE_QUERY1, unreal.DrawDebugTrace.NONE
    line = ([200, 0, 50], [200, 0, -500])
    hit = unreal.SystemLibrary.line_trace_single(bench.world, *line, channel, by_triangles, [], unseen)
    assert (hit.to_tuple()[9].get_actor_label(), hit.to_tuple()[1]) == (label, started_inside)
    assert not hasattr(hit, "impact_point")


def test_a_deleted_component_keeps_its_name_from_others(bench, unreal):
    data, crate = unreal.get_engine_subsystem(unreal.SubobjectDataSubsystem), bench.actor("Crate")
    owner = data.k2_gather_subobject_data_for_instance(crate)[0]
    params = unreal.AddNewSubobjectParams(owner, unreal.BoxComponent.static_class())
    assert data.k2_delete_subobject_from_instance(owner, data.add_new_subobject(params)[0]) == 1
    assert data.rename_subobject(data.add_new_subobject(params)[0], "Box")
    assert crate.get_component_by_class(unreal.BoxComponent).get_name() == "Box1"


def test_a_new_spline_point_has_no_scale(unreal):
    assert unreal.SplinePoint().scale.to_tuple() == (0, 0, 0)
