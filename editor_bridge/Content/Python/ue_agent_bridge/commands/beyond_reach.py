"""What no command does, mostly because stock Python cannot. get_capabilities shows it, to spare agents a search."""

CANNOT = [
    "Remove a static switch's override before Unreal 5.8, or set a static component mask or material layers.",
    "Wire a material's Material Attributes, Pixel Depth Offset, Displacement or Customized UV pins.",
    "Make an empty Outliner folder, or lock an actor's movement.",
    "Add a ChildActorComponent to a placed actor, change its root, or remove a component of its class or Blueprint.",
    "Tell a number property's range, or list a Blueprint's own variables among an actor's properties.",
    "Dock or resize tabs, list open asset editors, or make a viewport orthographic.",
    "Define a struct, and so a data table's columns.",
    "Read or write a Blueprint's graphs before Unreal 5.8.",
    "List or remove a Blueprint's variables, or give a function parameters, before Unreal 5.8.",
    "Remove or rename a UMG widget, bind its events, or animate it.",
    "Reimport a skeletal mesh, an animation or a sound: the editor may make or overwrite other assets as it does.",
    "Make or delete an empty folder: Python can, but no command does. A new asset's path makes its folders.",
    "Edit a skeletal mesh's bones, sockets or LODs: Python can in part, but a rollback does not cover them.",
    "Add or remove foliage instances: Python can remove only all of a type, so an addition could not be taken back.",
    "Create or sculpt a landscape, or import or export its heightmap, which Python reaches only through the GPU.",
    "Create a data layer, add or remove a sublevel, or move actors to one: Python can, but no rollback covers it.",
    "Edit a Niagara system's emitters, or set a placed system's parameters before Unreal 5.8.",
    "Key colours, events, audio, animation or spawnables, or render a movie: Python can, but no command does.",
]
