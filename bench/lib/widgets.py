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
        labels = [each.getTarget(0).name for each in node.getRelationSet() if each.getRelationType() == pyatspi.RELATION_LABELLED_BY]
        yield {
            'role': node.getRoleName(),
            'text': node.name.strip(),
            'label': ''.join(labels[:1]).strip(),
            'enabled': states.contains(pyatspi.STATE_SENSITIVE),
            'checked': states.contains(pyatspi.STATE_CHECKED),
            'box': box,
        }
    for child in node:
        if child is not None:
            yield from walk(child)


print(json.dumps([widget for app in pyatspi.Registry.getDesktop(0) for widget in walk(app)]))
