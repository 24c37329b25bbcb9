"""What stock Python cannot do, or could not take back. get_capabilities shows it, so that no agent searches in vain."""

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
    "Make or delete an empty folder in a way that can be taken back. A new asset's path makes its folders.",
    "Edit a skeletal mesh's bones, sockets or LODs in a way that can be taken back.",
    "Add or remove foliage instances: Python can remove only all of a type, so an addition could not be taken back.",
    "Create or sculpt a landscape, or import or export its heightmap, which Python reaches only through the GPU.",
    "Create a data layer, add or remove a sublevel, or move actors between sublevels: none could be taken back.",
    "Edit a Niagara system's emitters, or set a placed system's parameters before Unreal 5.8.",
    "Key colours, events, audio, skeletal animation or spawnables in Sequencer, or render a movie.",
]
