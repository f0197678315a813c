# Prints the widgets that are showing, as GTK itself reports them over the accessibility bus.
import json

import pyatspi


def walk(node):
    states = node.getState()
    if node.getRoleName() != 'application' and not states.contains(pyatspi.STATE_SHOWING):
        return
    if node.getRoleName() != 'application':
        x, y, width, height = node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS)
        box = {'x': x, 'y': y, 'width': width, 'height': height}
        yield {'role': node.getRoleName(), 'text': node.name.strip(), 'enabled': states.contains(pyatspi.STATE_SENSITIVE), 'box': box}
    for child in node:
        if child is not None:
            yield from walk(child)


print(json.dumps([widget for app in pyatspi.Registry.getDesktop(0) for widget in walk(app)]))
