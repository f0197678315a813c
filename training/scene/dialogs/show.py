"""show.py PICTURE FILE... shows each GTK layout file, saves the screen as PICTURE, and prints its tree as tree.py does.

It goes on to the next file when it reads a line.
"""

import json
import random
import sys
import time
from collections.abc import Iterator
from typing import Any

import gi
from windows import windows_on
from Xlib import display

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0", "Atk": "1.0"})
from gi.repository import Atk, Gdk, GLib, Gtk  # noqa: E402

STATES = ("checked", "selected", "sensitive", "editable", "indeterminate", "selectable", "focused")
VALUES = ("Harbour", "Olga Ivey", "42", "quarterly report", "notes.txt", "Default", "None", "2.50 cm", "Portugal")
LEAST_CONTROLS = 5
PAINT_SECONDS = 0.16
ROOM = (1240, 850)

Node = dict[str, Any]


def widgets_in(widget: Gtk.Widget) -> Iterator[Gtk.Widget]:
    yield widget
    if isinstance(widget, Gtk.Container) and not isinstance(widget, Gtk.ComboBox | Gtk.Button):
        for child in widget.get_children():
            yield from widgets_in(child)


def controls_in(widget: Gtk.Widget) -> list[Gtk.Widget]:
    kinds = Gtk.Button | Gtk.Entry | Gtk.ComboBox | Gtk.Switch | Gtk.Scale
    return [each for each in widgets_in(widget) if isinstance(each, kinds) and each.get_visible()]


def set_states(window: Gtk.Window) -> None:
    """The app's own code would fill the lists and the fields."""
    for widget in widgets_in(window):
        if isinstance(widget, Gtk.Notebook):
            widget.set_current_page(random.randrange(max(1, widget.get_n_pages())))
        if isinstance(widget, Gtk.TextView) and random.random() < 0.5:
            widget.get_buffer().set_text(" ".join(random.sample(VALUES, 3)))
    for widget in controls_in(window):
        if isinstance(widget, Gtk.ComboBoxText):
            widget.append_text(random.choice(VALUES))
        if isinstance(widget, Gtk.ComboBox):
            widget.set_active(0)
        elif isinstance(widget, Gtk.CheckButton | Gtk.Switch):
            widget.set_active(random.random() < 0.5)
        elif isinstance(widget, Gtk.Entry) and not isinstance(widget, Gtk.SpinButton) and random.random() < 0.55:
            widget.set_text(random.choice(VALUES))
        if random.random() < 0.14:
            for each in [widget, *(widget.list_mnemonic_labels() if random.random() < 0.7 else [])]:
                each.set_sensitive(False)


def window_around(page: Gtk.Widget) -> Gtk.Window:
    """Many files hold only one page of a dialog."""
    window = Gtk.Dialog(title=random.choice(VALUES))
    tabs = Gtk.Notebook(margin=6, tab_pos=random.choice([Gtk.PositionType.TOP] * 4 + [Gtk.PositionType.LEFT]))
    names = random.sample(["General", "Borders", "Area", "Font Effects", "Options", "Page", "Advanced"], 4)
    own = random.randrange(len(names))
    for at, name in enumerate(names):
        tabs.append_page(page if at == own else Gtk.Box(visible=True), Gtk.Label(label=name))
    page.show()
    tabs.show()
    tabs.set_current_page(own)
    window.get_content_area().add(tabs)
    for name in random.sample(["Help", "Reset", "Apply", "Cancel", "OK", "Close"], random.randint(1, 4)):
        window.add_button(name, 0)
    return window


def window_of(path: str) -> Gtk.Window | None:
    builder = Gtk.Builder()
    try:
        builder.add_from_file(path)
    except GLib.Error:
        return None  # It has widgets of the app's own.
    roots = [each for each in builder.get_objects() if isinstance(each, Gtk.Container) and not each.get_parent()]
    for root in roots:
        root.hide()
    roots = [each for each in roots if not isinstance(each, Gtk.Popover | Gtk.Assistant | Gtk.FileChooser)]
    roots = [each for each in roots if len(controls_in(each)) >= LEAST_CONTROLS]
    if not roots:
        return None
    root = random.choice(roots)
    set_states(root)
    window = root if isinstance(root, Gtk.Window) else window_around(root)
    size = window.get_child().get_preferred_size()[1]
    return window if size.width < ROOM[0] and size.height < ROOM[1] else None


def describe(node: Atk.Object) -> Node:
    states = node.ref_state_set()
    box = Atk.Component.get_extents(node, Atk.CoordType.SCREEN) if isinstance(node, Atk.Component) else (0, 0, 0, 0)

    def target_of(kind: Atk.RelationType) -> int | None:
        relation = node.ref_relation_set().get_relation_by_type(kind)
        return hash(relation.get_target()[0]) if relation and relation.get_target() else None

    children = (node.ref_accessible_child(at) for at in range(node.get_n_accessible_children()))
    return {
        "id": hash(node),
        "role": Atk.role_get_name(node.get_role()),
        "name": (node.get_name() or "").strip(),
        "box": dict(zip(("x", "y", "width", "height"), box, strict=True)),
        "states": [name for name in STATES if states.contains_state(getattr(Atk.StateType, name.upper()))],
        "labelledBy": target_of(Atk.RelationType.LABELLED_BY),
        "labelFor": target_of(Atk.RelationType.LABEL_FOR),
        "value": None,
        "children": [
            describe(each) for each in children if each and each.ref_state_set().contains_state(Atk.StateType.SHOWING)
        ],
    }


def paint() -> None:
    until = time.monotonic() + PAINT_SECONDS
    while Gtk.events_pending() or time.monotonic() < until:
        if Gtk.events_pending():
            Gtk.main_iteration()
        else:
            time.sleep(0.01)
        if time.monotonic() > until + 1:
            break  # Something is animated.


def main(picture: str, paths: list[str]) -> None:
    screen = display.Display()
    shown: list[Gtk.Window] = []
    for path in paths:
        random.seed(path)
        window = window_of(path)
        if not window:
            continue
        # Sometimes the last window stays, enlarged, behind the new one.
        while len(shown) > 1 or (shown and random.random() < 0.4):
            shown.pop(0).hide()
        for behind in shown:
            behind.move(0, 0)
            behind.resize(*ROOM)
            window.set_transient_for(behind)
        window.set_position(Gtk.WindowPosition.CENTER)
        window.present()
        shown.append(window)
        paint()
        paint()
        root = Gdk.get_default_root_window()
        pixels = Gdk.pixbuf_get_from_window(root, 0, 0, root.get_width(), root.get_height())
        pixels.savev(picture, "png", ["compression"], ["1"])
        tops = [describe(each.get_accessible()) for each in shown]
        print(json.dumps({"windows": windows_on(screen), "tops": tops}), flush=True)
        sys.stdin.readline()


main(sys.argv[1], sys.argv[2:])
