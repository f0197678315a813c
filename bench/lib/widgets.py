# Prints the widgets that are showing, as the toolkit itself reports them over the accessibility bus.
import json
from collections.abc import Iterator

import pyatspi


def is_showing(node: pyatspi.Accessible) -> bool:
    states = node.getState()
    if 'Component' not in node.get_interfaces():
        return False
    if states.contains(pyatspi.STATE_SHOWING):
        return True
    # When a menu of the menu bar pops up as a context menu, GTK only gives its items a place on the screen.
    if node.getRoleName() != 'menu item' or not states.contains(pyatspi.STATE_VISIBLE):
        return False
    return node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS).x > 0


def walk(node: pyatspi.Accessible) -> Iterator[dict[str, object]]:
    states = node.getState()
    if node.getRoleName() != 'application' and not is_showing(node):
        return
    if node.getRoleName() != 'application':
        x, y, width, height = node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS)
        box = {'x': x, 'y': y, 'width': width, 'height': height}
        labels = [each.getTarget(0).name for each in node.getRelationSet() if each.getRelationType() == pyatspi.RELATION_LABELLED_BY]
        yield {
            'role': node.getRoleName(),
            'text': node.name.strip(),
            'label': ''.join(labels[:1]).strip(),
            'description': (node.description or '').strip(),
            'enabled': states.contains(pyatspi.STATE_SENSITIVE),
            'checked': states.contains(pyatspi.STATE_CHECKED),
            'box': box,
        }
    for child in node:
        if child is not None:
            yield from walk(child)


print(json.dumps([widget for app in pyatspi.Registry.getDesktop(0) for widget in walk(app)]))
