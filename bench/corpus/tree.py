"""For each line on its input, prints the X windows from back to front, and the accessibility tree."""

import json
import os
import sys
from typing import Any

from gi.repository import Atspi, GLib
from windows import windows_on
from Xlib import display

MOST_CHILDREN = 120  # A spreadsheet has millions of cells.
MOST_NODES = 1500
STATES = ("checked", "selected", "sensitive", "editable", "indeterminate", "modal", "selectable", "focused", "pressed")
WITH_VALUE = ("text", "entry", "spin button")

Node = dict[str, Any]


def describe(node: Atspi.Accessible, states: Atspi.StateSet, is_gtk4: bool) -> Node:
    # GTK 4 knows only the places within a window.
    origin = Atspi.CoordType.WINDOW if is_gtk4 else Atspi.CoordType.SCREEN
    interfaces = node.get_interfaces()
    box = node.get_extents(origin) if "Component" in interfaces else Atspi.Rect()
    role = node.get_role_name()
    relations = {each.get_relation_type(): each for each in node.get_relation_set() if each.get_n_targets() > 0}
    label = relations.get(Atspi.RelationType.LABELLED_BY)
    named = relations.get(Atspi.RelationType.LABEL_FOR)
    has_value = role in WITH_VALUE and "Text" in interfaces
    return {
        "id": node.path,
        "role": role,
        "name": (node.get_name() or "").strip(),
        "box": {"x": box.x, "y": box.y, "width": box.width, "height": box.height},
        "states": [name for name in STATES if states.contains(getattr(Atspi.StateType, name.upper()))],
        "labelledBy": label and label.get_target(0).path,
        "labelFor": named and named.get_target(0).path,
        "value": Atspi.Text.get_text(node, 0, min(200, Atspi.Text.get_character_count(node))) if has_value else None,
    }


def children_of(node: Atspi.Accessible, is_gtk4: bool, budget: list[int]) -> list[Node]:
    found: list[Node] = []
    for index in range(min(node.get_child_count(), MOST_CHILDREN)):
        try:
            child = node.get_child_at_index(index)
            if child is None or budget[0] <= 0:
                continue
            states = child.get_state_set()
            if states.contains(Atspi.StateType.VISIBLE if is_gtk4 else Atspi.StateType.SHOWING):
                budget[0] -= 1
                found.append({**describe(child, states, is_gtk4), "children": children_of(child, is_gtk4, budget)})
        except GLib.Error:
            continue  # The widget has gone meanwhile.
    return found


def snapshot(screen: display.Display) -> Node:
    desktop = Atspi.get_desktop(0)
    budget = [MOST_NODES]
    tops: list[Node] = []
    for app in (desktop.get_child_at_index(index) for index in range(desktop.get_child_count())):
        is_gtk4 = (app.get_toolkit_version() or "").startswith("4")
        tops += children_of(app, is_gtk4, budget)
    return {"windows": windows_on(screen), "tops": tops, "isWhole": budget[0] > 0}


for _ in sys.stdin:
    # Each snapshot has a process of its own, since the library keeps stale widgets.
    if os.fork() == 0:
        try:
            print(json.dumps(snapshot(display.Display())), flush=True)
        except Exception as error:  # A window can close at any moment.
            print(json.dumps({"error": str(error)}), flush=True)
        os._exit(0)
    os.wait()
