"""What people say, and what the engine calls it."""

from ue_agent_mcp.knowledge.words import split, stem, terms

# Left of the colon, words or phrases of a question; right of it, what each may mean in the API.
_GLOSSARY = """
make, create, new, build, generate, start, begin: create, new, add, make, spawn, generate, build, begin
make, change, adjust, modify, edit, assign, give, apply, override, update, swap, switch, tweak, configure: set
put, place, drop, insert, instantiate, append, give: add, spawn, set
spawn: create, add
add: create, spawn, insert
delete, remove, destroy, erase, get rid of, strip, clear, wipe, drop: delete, remove, destroy, clear
copy, clone, duplicate: duplicate, copy
find, list, show, read, fetch, query, look up, search, retrieve, enumerate, iterate, obtain: get, list, find
every, everything, each, whole, entire: all
check, test, verify: is, does, has
open, load: open, load
save, write, store, persist: save, set, export, write
export, dump, output: export, save
import, load, bring in, ingest: import, fill
turn on, switch on, enable, activate, allow, let: enable, set, use
turn off, switch off, disable, deactivate, stop, prevent, no: enable, disable, set
stop, finish, halt, end: end, stop
close, exit, quit, shut down: close, quit
run, execute, call, invoke, launch: execute, run, call
call a function, hook, listen, subscribe: callback, register
refresh, redraw, update, rebuild, recompute: refresh, update, invalidate, rebuild, recompile, recapture
compile: recompile
bake: build
combine, merge, join, weld: merge, join
connect, wire, link, plug, hook up: connect, link
replace, swap, substitute, convert: replace, convert, set
arrange, tidy, organize, clean up: layout, sort
move, translate, position, place, where, coordinates, teleport: location, position, move
move, relocate: rename
rename: set label, set name
name, title: label
rotate, turn, spin, face, orient, orientation, angle, tilt, aim: rotation, rotator
point at, look at, aim at, face towards: look rotation
resize, size, big, bigger, large, larger, small, smaller, shrink, enlarge, stretch: scale, size, bounds, extent
bounding box, dimensions, extent, aabb: bounds, bounding box
parent, attach: attach, parent, reparent
unparent, unattach: detach
child, children: child, children, attached
hide, invisible, visible, show, unhide, hidden: hidden, visibility, visible
select, highlight, pick, selection: select, selection
deselect, unselect: select nothing, clear selection
how many, number, count, amount, total: num, count, number
how long, length, duration: length, duration
how far, range, reach, distance: distance, radius, range
reach, falloff: attenuation
how fast, speed, faster, slower, velocity: speed, rate, velocity
how heavy, weight, heavy, heavier, lighter: mass
amount, strength, strong, stronger, weaker, power: intensity, scale, strength
bright, brighter, brightness, dim, dimmer, darker, lumens: intensity, brightness
thick, thicker, thin, thinner, dense, denser: density, thickness
loud, louder, quiet, quieter, mute: volume
width, height, resolution, wide, widen, tall: size, resolution, width, height
limit, cap, maximum, clamp: max
minimum: min
colour, tint, hue: color
colour, color, tint: vector parameter
float, number: scalar
bool, boolean, toggle, checkbox: bool, switch
level, map, scene, world: level, map, world
sublevel: streaming level, level
folder, directory, dir: directory, folder, path
subfolder, subdirectory: sub path
outliner: actor
object, prop, entity, thing: actor, object
type, kind: class
component: subobject
another project, other project: migrate
not taken, unused name, free name: unique
look through: pilot
file, package, uasset: asset, package, file
unsaved, modified, unsaved changes: dirty
use, used by, reference, refer, usage: referencer, reference, used
depend, dependency, require: dependency
metadata: meta data
undo, undoable, redo: transaction
progress bar, progress: slow task, progress
message box, popup, pop up, alert, prompt: dialog, message
print, output log: log
cvar: console variable
pie, play mode, playtest, simulate: play editor, play, simulate
gameplay, runtime, running game: game, play
frame, every frame: tick, frame
frame rate, fps, framerate: display rate, frame rate
memory, gc: garbage, memory
unreal: engine
ray, raycast, cast a ray, linecast, hit test: line trace
screen capture, snapshot, screen grab: screenshot
picture, image, bitmap, png: texture, image
lamp: light
spotlight: spot light
skylight: sky light
sun, sunlight: directional light
fov: field view
model, geometry: mesh
polygon, poly, tri, face, polycount: triangle
vertex, vertices, verts: vertex, vertices, verts
level of detail, levels of detail: lod
collider, hitbox, collide: collision
preset: profile
movable, moveable, stationary: mobility
shader: material
node: expression
transparent, translucent, see through, opacity, opaque, masked: blend mode, opacity, translucent
both sides, double sided: two sided
compress, compressed: compression
animation, anim, clip: anim, animation
rig, joint: skeleton, bone, rig
cinematic, cutscene, sequencer, timeline: sequence, movie scene
bind: binding, possessable, map
keyframe: key
playhead, scrub, current time: position, time
particle, effect, vfx, fx: niagara, emitter, particle, system
parameter, param, variable: parameter, variable
attribute, field, setting: property
audio, sound, music, sfx: sound, audio
terrain: landscape
grass, tree, vegetation: foliage
navmesh, nav mesh, pathfinding: navigation, nav
spreadsheet, excel: csv
fbx, obj, gltf, usd: import, export
bp, prefab: blueprint
ui, umg, hud, gui: widget
perforce, p4, git, svn, version control, revision control: source control
submit, commit: check
network, multiplayer: replicate, net
own, owns: owner
topmost, top level: root
push, shove, kick: impulse, force
draw order, render order: sort priority
god rays, light beams: light shaft
camera boom: spring arm
how high, elevation: height, altitude
saturate, desaturate, greyscale, grayscale: saturation
blend, mix, interpolate: lerp, interp
marker: marked
empty, blank: blank, new, empty
"""


def _read(glossary: str) -> dict[tuple[str, ...], list[tuple[str, ...]]]:
    meanings: dict[tuple[str, ...], list[tuple[str, ...]]] = {}
    for line in glossary.strip().splitlines():
        said, meant = (side.split(",") for side in line.split(":"))
        for phrase in said:
            known = meanings.setdefault(tuple(map(stem, split(phrase))), [])
            known += (words for meaning in meant if (words := tuple(terms(meaning))) and words not in known)
    return meanings


MEANINGS = _read(_GLOSSARY)
"""By the stems of a phrase, fillers included: each meaning, as terms that must all be met."""
